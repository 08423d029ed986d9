#!/usr/bin/env python3
"""Check that HiGHS finds the planner's optimum in the LP files that `warcouncil export` writes.

It tries the built-in games and seeded random games that use every key but `speeds`, which the export declines.
Needs `pip install highspy`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import highspy

BUILT_IN = [
    ["archers"],
    ["archers", "--reach", "archer=10,tent=20"],
    ["archers", "--reach", "archer=25"],
    ["archers", "--reach", "archer=10", "--by", "12d"],
    ["archers", "--maximize", "archer=0", "--by", "4"],
    ["archers", "--set", "item.tent.growth=1.05", "--by", "11"],
    ["colony", "--by", "14"],
    ["geodes", "--by", "20"],
    ["apiary", "--by", "10"],
]


def random_rules(seed: int) -> str:
    """A small economy in which each optional key is present by chance."""
    dice = random.Random(seed)
    roll = dice.randint

    def maybe(text: str, chance: float = 0.4) -> str:
        return text if dice.random() < chance else ""

    by = roll(5, 9)
    goal = dice.choice(
        [
            f'maximize = {{ "兵" = {roll(1, 9)}, gold = 0.{roll(0, 3)}, farm = {roll(-1, 1)} }}',
            f'reach = {{ "兵" = {roll(1, 4)}, gold = {roll(0, 9)} }}',
        ]
    )
    return f"""
        payout = {dice.choice([1, 1, 2])}
        goal = {{ {goal}, by = {by} }}
        {maybe(f"deadline = [{{ at = {roll(2, by)}, have.farm = {roll(1, 3)} }}]")}
        {maybe(f"event = [{{ at = {roll(1, by)}, lose.{dice.choice(['gold', 'farm', 'camp'])} = 2, gain.hall = 1 }}]")}
        {maybe(f'under_way = [{{ name = "{dice.choice(["兵", "farm"])}", at = 1 }}]')}
        [item.gold]
        start = {roll(4, 20)}{maybe(".5")}
        {maybe(f"cap = {{ hall = {roll(8, 20)}, farm = {roll(0, 3)} }}")}
        [item.hall]
        start = 1
        yields.gold = {roll(2, 8)}
        [item.farm]
        time = {roll(1, 2)}
        cost.gold = {roll(4, 9)}
        yields.gold = {roll(1, 3)}
        {maybe(f"growth = 1.{roll(1, 6)}")}
        {maybe(f"limit = {roll(1, 5)}")}
        [item.camp]
        start = 1
        time = {roll(1, 3)}
        cost.gold = {roll(5, 12)}
        yields.gold = {-roll(0, 3)}
        {maybe("cap.hall = 2", 0.2)}
        [item."兵"]
        time = {roll(1, 3)}
        cost.gold = {roll(3, 9)}
        uses.camp = 1
        yields.gold = {-roll(0, 4)}
        {maybe(f"requires.farm = {roll(1, 2)}")}
        {maybe("cap.camp = 2", 0.2)}
        [action.raze]
        time = 1
        cost.{dice.choice(["farm", "camp"])} = 1
        gives.gold = {roll(0, 4)}
    """


def random_mechanics(seed: int) -> str:
    """A small economy with some of the keys for jobs, fuel, totals, saturation, upgrades and levels."""
    dice = random.Random(seed)
    roll, pick = dice.randint, dice.choice

    def maybe(text: str, chance: float = 0.4) -> str:
        return text if dice.random() < chance else ""

    by = roll(3, 6)
    wanted = pick(["ore", "miner", "tower", "crew", "spare", "kinds", "earned"])
    goal = pick(
        [
            f"maximize = {{ gold = 1, {wanted} = {pick([-1, 1, 3, 6])} }}",
            f"reach = {{ gold = {roll(3, 12)}, {wanted} = {roll(0, 2)} }}",
        ]
    )
    instant = pick([0, 1, 1])
    levels = ", ".join(
        f"{{ time = {instant * roll(1, 2)}, cost.gold = {roll(1, 4)}, yields.ore = {roll(1, 3)}"
        f"{pick(['', ', uses.hall = 1', ', holds.worker = 1', ', requires.spare = 0'])} }}"
        for _ in range(roll(2, 3))
    )
    plain_tower = f"time = {roll(0, 2)}\ncost.gold = {roll(1, 4)}\nlimit = 2\nyields.gold = 2\n"
    tower = pick([f"levels = [{levels}]", plain_tower + maybe(f"lasts = {roll(1, 3)}", 0.7)])
    rest = pick(["", ", { rate = 0.25 }", ", { per.hall = 1, rate = 0.5 }"])
    return f"""
        payout = {pick([1, 1, 1, 2])}
        goal = {{ {goal}, by = {by}{maybe(", then.maximize.worker = 1", 0.2)} }}
        {maybe(f"deadline = [{{ at = {roll(1, by)}, have.{pick(['spare', 'kinds', 'crew'])} = {roll(0, 1)} }}]", 0.2)}
        {maybe(f"event = [{{ at = {roll(1, by)}, {pick(['lose.worker', 'lose.hall', 'gain.miner'])} = 1 }}]", 0.3)}
        [item.gold]
        start = {roll(2, 8)}
        {maybe(f"{pick(['cap', 'yield_cap'])}.{pick(['hall', 'crew'])} = {roll(3, 9)}", 0.3)}
        [item.ore]
        start = {roll(0, 6)}
        {maybe(f"yield_cap.{pick(['hall', 'spare'])} = {roll(2, 5)}", 0.3)}
        [item.hall]
        start = {roll(1, 2)}
        yields.{pick(["gold", "ore"])} = {pick(["1", "2", "'3/2'"])}
        {maybe("draws.ore = 1", 0.2)}
        [item.worker]
        start = {roll(1, 3)}
        time = {roll(0, 2)}
        cost.gold = {roll(2, 5)}
        limit = {roll(1, 3)}
        {maybe("yields = { gold = 1, ore = -0.5 }", 0.2)}
        {maybe("uses.hall = 1")}
        {maybe("holds.ore = 1", 0.2)}
        [item.miner]
        start = {roll(0, 1)}
        time = {roll(0, 1)}
        limit = 3
        {maybe("cost.gold = 1")}
        holds.{pick(["worker", "worker", "crew"])} = 1
        yields.gold = {pick(["1", "2", "0.5"])}
        {maybe(f"release = {roll(0, 1)}")}
        {maybe(f"draws = {{ {pick(['ore = 1', 'ore = 1.5', 'ore = 0.5, gold = 1'])} }}")}
        {maybe(f"tiers = [{{ per.{pick(['hall', 'spare'])} = 1, rate = {pick([1, 2])} }}{rest}]")}
        [item.tower]
        {maybe(f"boosts.{pick(['miner', 'hall'])} = {pick([2, 1.5, 0.5])}")}
        {tower}
        [item.drill]
        time = {roll(0, 1)}
        limit = 1
        cost = {{ gold = {roll(1, 3)}{pick(["", ", worker = 1", ", miner = 1"])} }}
        boosts.{pick(["miner", "miner", "tower"])} = {pick([2, 1.5, 3])}
        {maybe(f"uses.{pick(['worker', 'crew'])} = 1", 0.3)}
        {maybe(f"requires.{pick(['kinds', 'spare', 'earned'])} = {roll(0, 2)}", 0.3)}
        [item.crew]
        sum = {{ worker = 1, hall = {roll(1, 2)} }}
        [item.spare]
        sum = {{ worker = 1, {pick(["tower = -2", "miner = -1", "crew = 1"])} }}
        [item.kinds]
        sum = {{ miner = 1, tower = 2, ore = 1 }}
        count = "kinds"
        [item.earned]
        sum = {{ gold = 1, ore = 0.5 }}
        count = "earned"
    """


def games(count: int, folder: Path) -> Iterator[list[str]]:
    """The command-line arguments that name each game."""
    yield from BUILT_IN
    for seed in range(count):
        for write in (random_rules, random_mechanics):
            path = folder / f"{write.__name__}-{seed}.toml"
            path.write_text(write(seed), encoding="utf-8")
            yield [str(path)]


def highs_optimum(path: Path) -> float | None:
    """The optimum of an LP file, or None if it is infeasible."""
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("mip_rel_gap", 0)
    if solver.readModel(str(path)) != highspy.HighsStatus.kOk:
        sys.exit(f"HiGHS cannot read {path}")
    solver.run()
    status = solver.getModelStatus()
    if status not in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible):
        sys.exit(f"HiGHS ended with {status}")
    return float(solver.getObjectiveValue()) if status == highspy.HighsModelStatus.kOptimal else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("--random", type=int, default=60, help="how many random games of each kind to try")
    args = parser.parse_args()
    agreed, differed = 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        programme = Path(scratch) / "game.lp"
        for game in games(args.random, Path(scratch)):
            subprocess.run([args.binary, "export", *game, "--output", programme], check=True)
            plan = json.loads(subprocess.check_output([args.binary, "plan", *game, "--json"]))
            ours, theirs = plan["objective"], highs_optimum(programme)
            if theirs is None:
                same = plan["status"] == "infeasible"
            else:
                same = plan["status"] == "optimal" and abs(ours - theirs) < 1e-4
            if not same:
                print(f"{' '.join(game)}: warcouncil has {plan['status']} {ours}, and HiGHS {theirs}")
            agreed, differed = agreed + same, differed + (not same)
    print(f"HiGHS agrees on {agreed} of {agreed + differed} games")
    return int(differed > 0)


if __name__ == "__main__":
    sys.exit(main())
