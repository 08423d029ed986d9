#!/usr/bin/env python3
"""Put random duels to the real Wesnoth and to `warcouncil query`, and list those that differ with no warning.

The game runs through the oracle of the reference material, in a scratch user folder. Exits 1 if any duel differs.
"""

import argparse
import json
import math
import random
import runpy
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from random_rules import LAWFUL_BONUSES, Generator
from wml_tree import Tag

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
ORACLE = HERE.parents[2] / "shared/wesnoth/oracle/wesnoth-oracle"
VERSIONS = {"1.16": "1.16.9", "1.18": "1.18.5"}
# Each duel has a square of the map to itself. The width is even, so that odd columns stay odd.
SQUARE, SQUARES_IN_A_ROW, DUELS_IN_A_RUN = 8, 24, 500


@dataclass
class Verdict:
    """What one duel showed."""

    compared: int = 0
    warned: list[str] = field(default_factory=list)
    """The cause of each answer with a warning."""
    silent: list[str] = field(default_factory=list)


def square_of(at: list[int]) -> int:
    return (at[1] - 1) // SQUARE * SQUARES_IN_A_ROW + (at[0] - 1) // SQUARE


def save_of(duels: list[Tag], version: str) -> str:
    rows = math.ceil(len(duels) / SQUARES_IN_A_ROW)
    terrain = [["Gg"] * (SQUARE * SQUARES_IN_A_ROW + 2) for _ in range(SQUARE * rows + 2)]
    sides = [Tag("side", {"side": number, "team_name": (number + 1) // 2}) for number in range(1, 5)]
    for side in sides:
        side.keys |= {"controller": "ai", "no_leader": "yes", "defeat_condition": "never"}
        side.children.append(Tag("ai", {"ai_algorithm": "idle_ai"}))
    corners: dict[object, list[tuple[int, int]]] = {bonus: [] for bonus in LAWFUL_BONUSES}
    for index, duel in enumerate(duels):
        left, top = index % SQUARES_IN_A_ROW * SQUARE, index // SQUARES_IN_A_ROW * SQUARE
        corners[duel.keys.get("lawful_bonus", 0)].append((left, top))
        for unit in duel.children:
            x, y = left + int(str(unit.keys["x"])), top + int(str(unit.keys["y"]))
            terrain[y][x] = str(unit.keys.get("terrain", "Gg"))
            keys = unit.keys | {"x": x, "y": y, "id": f"{x}-{y}", "random_traits": "no", "generate_name": "no"}
            sides[int(str(unit.keys["side"])) - 1].children.append(Tag("unit", keys, unit.children))
    times = [Tag("time", {"id": "day", "lawful_bonus": 25}), Tag("time", {"id": "night", "lawful_bonus": -25})]
    for bonus, squares in corners.items():
        x_list, y_list = (",".join(f"{at[axis] + 1}-{at[axis] + SQUARE}" for at in squares) for axis in (0, 1))
        if squares:
            time = Tag("time", {"id": "area", "lawful_bonus": bonus})
            times.append(Tag("time_area", {"x": x_list, "y": y_list}, [time]))
    snapshot = Tag("snapshot", {"id": "duels", "map_data": "\n".join(map(",".join, terrain))}, times + sides)
    snapshot.keys |= {"turn_at": 3, "playing_team": 0, "next_player_number": 2, "init_side_done": "yes"}
    snapshot.keys |= {"do_healing": "yes", "it_is_a_new_turn": "no"}
    return f'version="{version}"\ncampaign_type="scenario"\n{snapshot}'


def fight_differences(ours: Json, game: Json) -> Iterator[str]:
    for role in ("attacker", "defender"):
        got, want = ours[role], game[role]
        if (got["weapon"] is None) != (want["weapon"] < 0):
            yield f"{role}'s weapon {got['weapon']}, not {want['weapon']}"
        # On a true tie, another weapon with the same outcome is right too.
        elif got["weapon"] == want["weapon"]:
            keys = [key for key in ("damage", "strikes", "chance_to_hit") if got[key] != want[key]]
            yield from (f"{role}'s {key} {got[key]}, not {want[key]}" for key in keys)
        found, wanted = dict(got["hp"]), dict(want["hp"])
        if any(abs(found.get(hp, 0) - (wanted.get(hp) or 0)) > 1e-7 for hp in found | wanted):
            weapons = f"weapon {got['weapon']} and {want['weapon']}"
            yield f"{role}'s hit points {rounded(found)}, not {rounded(wanted)} ({weapons})"


def rounded(chances: dict[int, float]) -> dict[int, float]:
    return {hp: round(chance or 0, 4) for hp, chance in list(chances.items())[:8]}


class Bench:
    """One version of the game, and warcouncil."""

    def __init__(self, binary: str, series: str, scratch: Path) -> None:
        self.binary, self.series, self.scratch = binary, series, scratch
        self.oracle = runpy.run_path(str(ORACLE))

    def ask_both(self, duels: list[Tag]) -> tuple[Json, list[Json]]:
        save = self.scratch / "duels.cfg"
        save.write_text(save_of(duels, VERSIONS[self.series]))
        engine = self.oracle["Engine"](self.series, self.scratch / "wesnoth", 600)
        game: Json = self.oracle["ask"](lambda _: engine, save, HERE / "duels.lua")
        requests: list[Json] = [{"ask": "units"}]
        for fight in game["fights"]:
            x, y = fight["at"]
            request = {"ask": "fight", "attacker": [x, y], "defender": [x, y + 1], "weapon": fight["weapon"]}
            requests.append(request | {"as_game": True})
        # With no attacks, this is the unit as the turn of its enemies begins.
        requests += [{"ask": "kill", "target": unit["at"], "attacks": []} for unit in game["healed"]]
        lines = "".join(json.dumps(request | {"see_all": True}) + "\n" for request in requests)
        run = subprocess.run([self.binary, "query", save], input=lines, capture_output=True, text=True, check=False)
        answers = [json.loads(line) for line in run.stdout.splitlines()]
        if len(answers) != len(requests) or "units" not in answers[0]:
            sys.exit(f"warcouncil stopped: {run.stderr or run.stdout[:1000]}")
        return game, answers

    def judge(self, duels: list[Tag]) -> list[Verdict]:
        """Halves a run that crashes the game. The duels around the one that does it go uncompared."""
        try:
            return self.compare(duels)
        except self.oracle["OracleError"] as error:
            print(f"{len(duels)} duels: {str(error).splitlines()[0]}", file=sys.stderr)
            if len(duels) <= DUELS_IN_A_RUN // 4:
                return [Verdict() for _ in duels]
            return self.judge(duels[: len(duels) // 2]) + self.judge(duels[len(duels) // 2 :])

    def compare(self, duels: list[Tag]) -> list[Verdict]:
        game, (listing, *answers) = self.ask_both(duels)
        verdicts = [Verdict() for _ in duels]

        def record(at: list[int], answer: Json, differences: list[str]) -> None:
            verdict = verdicts[square_of(at)]
            verdict.compared += 1
            # A warning about another duel is no excuse.
            own = [warning for warning in answer["warnings"] if square_of(warning.get("unit", at)) == square_of(at)]
            if own:
                verdict.warned.append(own[0]["detail"])
            else:
                verdict.silent += differences

        ours = {tuple(unit["at"]): unit for unit in listing["units"]}
        for want in game["units"]:
            got = ours[tuple(want["at"])]
            own = {"warnings": [warning for warning in listing["warnings"] if warning.get("unit") == want["at"]]}
            record(want["at"], own, [f"{key} {got[key]}, not {want[key]}" for key in want if got[key] != want[key]])
        for want, got in zip(game["fights"], answers, strict=False):
            # The game predicts even with a weapon that it would not let the player pick. We refuse that.
            if "error" not in got:
                record(want["at"], got, [f"weapon {want['weapon']}: {text}" for text in fight_differences(got, want)])
        for want, got in zip(game["healed"], answers[len(game["fights"]) :], strict=True):
            if "error" not in got:
                hp = got["hp"][0][0]
                where = f"{(want['at'][0] - 1) % SQUARE + 1},{(want['at'][1] - 1) % SQUARE + 1}"
                record(want["at"], got, [] if hp == want["hp"] else [f"{where} is healed to {hp}, not {want['hp']}"])
        return verdicts

    def shrink(self, faults: list[tuple[Tag, Verdict]], rounds: int) -> list[tuple[Tag, Verdict]]:
        """Drops parts of each duel at random, and keeps the smallest that still differs."""
        dice, tries = random.Random(0), DUELS_IN_A_RUN // len(faults)
        for _ in range(rounds):
            shares = [[min(0.3, dice.choice([1, 2, 4, 8]) / duel.size()) for _ in range(tries)] for duel, _ in faults]
            duels = [duel.thinned(dice, share) for (duel, _), own in zip(faults, shares, strict=True) for share in own]
            tried = list(zip(duels, self.judge(duels), strict=True))
            for index, fault in enumerate(faults):
                differing = [pair for pair in tried[index * tries : (index + 1) * tries] if pair[1].silent]
                faults[index] = min([fault, *differing], key=lambda pair: pair[0].size())
        return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("--wesnoth", choices=list(VERSIONS), default="1.18")
    parser.add_argument("--seed", type=int, default=0, help="that of the first duel; each next one adds 1")
    parser.add_argument("--duels", type=int, default=DUELS_IN_A_RUN)
    parser.add_argument("--show", type=int, default=12, help="how many of the duels that differ are printed")
    parser.add_argument("--shrink", type=int, default=6, help="runs of the game to spend on making those smaller")
    args = parser.parse_args()

    duels = [Generator(random.Random(seed), args.wesnoth).duel() for seed in range(args.seed, args.seed + args.duels)]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.binary, args.wesnoth, Path(scratch))
        runs = (duels[first : first + DUELS_IN_A_RUN] for first in range(0, len(duels), DUELS_IN_A_RUN))
        verdicts = [verdict for run in runs for verdict in bench.judge(run)]
        faults = [(duel, verdict) for duel, verdict in zip(duels, verdicts, strict=True) if verdict.silent]
        shown = sorted(faults, key=lambda fault: fault[0].size())[: args.show]
        for duel, verdict in bench.shrink(shown, args.shrink) if shown else []:
            print(duel.keys, *(unit.one_line() for unit in duel.children), *verdict.silent[:3], "", sep="\n")
    causes = Counter(cause for verdict in verdicts for cause in verdict.warned)
    compared, warned = sum(verdict.compared for verdict in verdicts), causes.total()
    print("Commonest warnings:", causes.most_common(12))
    judged = sum(verdict.compared > 0 for verdict in verdicts)
    print(f"{judged} duels, {compared} answers, {warned} with a warning; {len(faults)} duels differ with none")
    return int(bool(faults) or not judged)


if __name__ == "__main__":
    sys.exit(main())
