#!/usr/bin/env python3
"""Play sequences of attacks in the real Wesnoth, and compare how often the target dies with `warcouncil kill`.

The game runs through the oracle of the reference material, in a scratch user folder. Exits 1 if a count is more than 4
standard errors off.
"""

import argparse
import json
import math
import runpy
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Hex = tuple[int, int]
Json = dict[str, Any]

ORACLE = Path(__file__).resolve().parents[2] / "shared/wesnoth/oracle/wesnoth-oracle"
TARGET = (4, 4)
MAP = "\n".join(", ".join("Hh" if (x, y) == (5, 4) else "Gg" for x in range(9)) for y in range(9))


@dataclass
class Trial:
    name: str
    target: str
    """The WML keys of the unit that is attacked, separated by `;`."""
    attackers: dict[Hex, str]
    attacks: list[tuple[Hex, Hex, int]] | None = None
    """Each attack's unit, hex and weapon; None for the sequence that `kill` finds."""
    random_mode: str = ""


TRIALS = [
    Trial(
        "slow",
        "type=Troll Warrior;hitpoints=52",
        {(2, 2): "type=Elvish Shaman", (4, 1): "type=Heavy Infantryman;hitpoints=15", (6, 2): "type=Fencer"}
        | {(4, 7): "type=Horseman;hitpoints=30"},
    ),
    Trial(
        "drain",
        "type=Wraith;hitpoints=9",
        {(2, 2): "type=Orcish Warrior", (4, 1): "type=Troll;hitpoints=13", (6, 2): "type=Drake Fighter"},
        [((4, 1), (4, 3), 0), ((2, 2), (3, 4), 0), ((6, 2), (5, 4), 0)],
    ),
    Trial(
        "backstab and leadership",
        "type=Orcish Warrior;hitpoints=36",
        {(2, 2): "type=Thief", (4, 1): "type=Lieutenant;hitpoints=12", (6, 6): "type=Thief;hitpoints=15"},
    ),
    Trial(
        "level-up by a kill",
        "type=Orcish Grunt;hitpoints=30;experience=34",
        {(2, 2): "type=Swordsman;hitpoints=8", (4, 1): "type=Knight", (6, 2): "type=Red Mage"},
        [((2, 2), (3, 4), 0), ((4, 1), (4, 3), 1), ((6, 2), (5, 4), 1)],
    ),
    Trial(
        "level-up by fighting",
        "type=Orcish Grunt;hitpoints=26;experience=40",
        {(2, 2): "type=Bowman", (4, 1): "type=Spearman", (6, 2): "type=Cavalryman", (4, 7): "type=Arch Mage"},
        [((2, 2), (3, 4), 1), ((4, 1), (4, 3), 0), ((6, 2), (5, 4), 0), ((4, 7), (4, 5), 1)],
    ),
    Trial(
        "berserk and swarm",
        "type=Cuttle Fish",
        {(2, 2): "type=Dwarvish Ulfserker;hitpoints=20", (4, 1): "type=Dwarvish Thunderer", (6, 2): "type=Mage"},
    ),
    Trial(
        "biased dice",
        "type=Troll Warrior;hitpoints=56",
        {(2, 2): "type=Elvish Shaman", (4, 1): "type=Swordsman;hitpoints=15", (6, 2): "type=Fencer"}
        | {(4, 7): "type=Horseman;hitpoints=30"},
        random_mode="biased",
    ),
    Trial(
        "biased berserk",
        "type=Troll;hitpoints=26",
        {(2, 2): "type=Dwarvish Ulfserker"},
        random_mode="biased",
    ),
    Trial(
        "healing by hits of no damage",
        "type=Troll;hitpoints=24;[attack];range=melee;damage=0;number=3;"
        "[specials];[heal_on_hit];value=4;[/heal_on_hit];[/specials];[/attack]",
        {(2, 2): "type=Swordsman"},
    ),
]


def save_text(version: str, map_data: str, attackers: dict[Hex, str], defenders: dict[Hex, str], mode: str = "") -> str:
    """A save in which it is the attackers' turn, by day. `mode` is its `random_mode`."""

    def side(number: int, units: dict[Hex, str]) -> str:
        tags = "".join(f"[unit];x,y={x},{y};random_traits=no;{keys};[/unit];" for (x, y), keys in units.items())
        idle = "controller=ai;[ai];ai_algorithm=idle_ai;[/ai]"
        return f"[side];side={number};{idle};no_leader=yes;defeat_condition=never;{tags}[/side];"

    sides = side(1, attackers) + side(2, defenders)
    turn = "turn_at=3;playing_team=0;next_player_number=2;init_side_done=yes"
    snapshot = f'id=trial;map_data="{map_data}";{turn};[time];id=day;lawful_bonus=25;[/time];{sides}'
    text = f"version={version};campaign_type=scenario;random_mode={mode};[snapshot];{snapshot}[/snapshot];"
    return text.replace(";", "\n")


def ask(binary: str, trial: Trial, save: Path) -> Json:
    request: Json = {"ask": "kill", "target": TARGET}
    if trial.attacks:
        request["attacks"] = [{"unit": unit, "from": at, "weapon": weapon} for unit, at, weapon in trial.attacks]
    line = json.dumps(request)
    run = subprocess.run([binary, "query", save], input=line, stdout=subprocess.PIPE, text=True, check=False)
    answer: Json = json.loads(run.stdout or "{}")
    if "chance" not in answer:
        sys.exit(f"{trial.name}: warcouncil gave {run.stdout!r}")
    return answer


def lua(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ", ".join(map(lua, value)) + "}"
    return "nil" if value is None else str(value)


def script(attacks: list[Json], rounds: int) -> str:
    steps = []
    for attack in attacks:
        aside = attack.get("step_aside")
        step = {key: attack[key] for key in ("unit", "from", "weapon")}
        steps.append(step | {"aside": aside and (aside["from"], aside["to"])})
    body = Path(__file__).with_suffix(".lua").read_text()
    return f"local rounds, target, attacks = {rounds}, {lua(TARGET)}, {lua(steps)}\n{body}"


def play(version: str, save: Path, code: str, scratch: Path) -> int:
    """Return how many times the target died in the game."""
    oracle = runpy.run_path(str(ORACLE))
    engine = oracle["Engine"](version, scratch / "wesnoth", 1800)
    (scratch / "trial.lua").write_text(code)
    return int(oracle["ask"](lambda _: engine, save, scratch / "trial.lua"))


def standard_errors(share: float, chance: float, rounds: int) -> float:
    """How far the share of deaths in that many rounds lies from their chance."""
    return (share - chance) / max(math.sqrt(chance * (1 - chance) / rounds), 1e-9)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("--wesnoth", choices=["1.16", "1.18"], default="1.18")
    parser.add_argument("--rounds", type=int, default=3000, help="how often each sequence is played")
    parser.add_argument("--only", help="the name of one trial")
    args = parser.parse_args()

    worst = 0.0
    print("| Sequence | Attacks | Our chance | In the game | Standard errors off |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for trial in (trial for trial in TRIALS if args.only in (None, trial.name)):
            save = Path(scratch) / "trial.save"
            save.write_text(save_text(args.wesnoth, MAP, trial.attackers, {TARGET: trial.target}, trial.random_mode))
            answer = ask(args.binary, trial, save)
            share = play(args.wesnoth, save, script(answer["attacks"], args.rounds), Path(scratch)) / args.rounds
            chance = answer["chance"]
            off = standard_errors(share, chance, args.rounds)
            worst = max(worst, abs(off))
            attacks = ", ".join(f"{attack['type']} ({attack['weapon_name']})" for attack in answer["attacks"])
            print(f"| {trial.name} | {attacks} | {chance:.4f} | {share:.4f} | {off:+.1f} |", flush=True)
    return int(worst > 4)


if __name__ == "__main__":
    sys.exit(main())
