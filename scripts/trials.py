#!/usr/bin/env python3
"""Play sequences of attacks in the real Wesnoth, and compare how often the target dies with `warcouncil kill`.

The game runs without a display, in a scratch user folder. Exits 1 if a count is more than 4 standard errors off.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Hex = tuple[int, int]
Json = dict[str, Any]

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
]


def scenario(trial: Trial) -> str:
    """The WML that is both the game's scenario and our snapshot."""

    def side(number: int, units: dict[Hex, str]) -> str:
        tags = "".join(f"[unit];x,y={x},{y};random_traits=no;{keys};[/unit];" for (x, y), keys in units.items())
        return f"[side];side={number};controller=ai;no_leader=yes;defeat_condition=never;{tags}[/side];"

    sides = side(1, trial.attackers) + side(2, {TARGET: trial.target})
    body = f"experience_modifier=100;[time];id=day;lawful_bonus=25;[/time];{sides}"
    return f'map_data="{MAP}"\n' + body.replace(";", "\n")


def ask(binary: str, version: str, trial: Trial, scratch: Path) -> Json:
    save = scratch / "trial.save"
    save.write_text(f'version="{version}"\n[snapshot]\n{scenario(trial)}[/snapshot]\n')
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
    return (
        f"local rounds, target, attacks = {rounds}, {lua(TARGET)}, {lua(steps)}\n"
        f"local played, why = pcall(function()\n{body}\nend)\n"
        "if not played then std_print('failed: ' .. tostring(why)) end\n"
        "wesnoth.wml_actions.endlevel { result = 'victory', linger_mode = false }\n"
    )


def play(version: str, trial: Trial, code: str, scratch: Path) -> int:
    """Return how many times the target died in the game."""
    add_on = scratch / version / "data/add-ons/Trial"
    add_on.mkdir(parents=True, exist_ok=True)
    event = f"[event]\nname=side 1 turn refresh\n[lua]\ncode=<<{code} >>\n[/lua]\n[/event]\n"
    (add_on / "_main.cfg").write_text(f"[multiplayer]\nid=trial\nname=trial\n{scenario(trial)}{event}[/multiplayer]\n")
    command = [f"/usr/games/wesnoth-{version}", "--userdata-dir", str(scratch / version), "--nogui", "--nocache"]
    command += ["--nosound", "--multiplayer", "--scenario", "trial", "--exit-at-end"]
    command += ["--no-log-to-file"] * (version != "1.16")
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=1800, check=False)
    for line in run.stdout.splitlines():
        if line.startswith("deaths "):
            return int(line.split()[1])
    sys.exit(f"{trial.name}: the game gave no count:\n{run.stdout[-1000:]}{run.stderr[-1000:]}")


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
            answer = ask(args.binary, args.wesnoth, trial, Path(scratch))
            share = play(args.wesnoth, trial, script(answer["attacks"], args.rounds), Path(scratch)) / args.rounds
            chance = answer["chance"]
            off = (share - chance) / max(math.sqrt(chance * (1 - chance) / args.rounds), 1e-9)
            worst = max(worst, abs(off))
            attacks = ", ".join(f"{attack['type']} ({attack['weapon_name']})" for attack in answer["attacks"])
            print(f"| {trial.name} | {attacks} | {chance:.4f} | {share:.4f} | {off:+.1f} |", flush=True)
    return int(worst > 4)


if __name__ == "__main__":
    sys.exit(main())
