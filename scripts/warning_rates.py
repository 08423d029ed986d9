#!/usr/bin/env python3
"""Count the fights that have a warning, and those that differ from the game's prediction, on saves with add-ons.

warning_rates.py play ADD_ONS FOLDER [NAME...]   make the saves of a plan, with the engine's answers
warning_rates.py count ADD_ONS FOLDER BINARY     print the shares; exit 1 if a fight differs without a warning
"""

import argparse
import gzip
import json
import shutil
import subprocess
import sys
from collections import Counter
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

SCRIPTS = Path(__file__).resolve().parent
SHARED = SCRIPTS.parents[1] / "shared" / "wesnoth"
DEFAULTS: dict[str, Any] = {"wesnoth": "1.18", "seed": 1, "turn": 2, "side": 1, "setup": "muster.lua", "fights": 300}


def load(path: Path) -> ModuleType:
    module = ModuleType(path.name)
    module.__file__ = str(path)
    SourceFileLoader(path.name, str(path)).exec_module(module)
    return module


def play(spec: dict[str, Any], add_ons: Path, folder: Path) -> None:
    """Play one game in a user folder that holds only its own add-on."""
    spec = DEFAULTS | spec
    oracle = load(SHARED / "oracle" / "wesnoth-oracle")
    engine = oracle.Engine(spec["wesnoth"], folder / "wesnoth" / spec["name"], 600)
    if "add_on" in spec:
        target = engine.userdata / "data" / "add-ons" / spec["add_on"]
        shutil.copytree(add_ons / spec["add_on"], target, dirs_exist_ok=True)
    run = engine.run
    engine.run = lambda args, **more: run([spec["era"] if arg == "era_default" else arg for arg in args], **more)
    shutil.copy(SCRIPTS / "scenes" / spec["setup"], folder)
    # The AI's analyses take minutes with these units, and only the fights are needed.
    script = folder.resolve() / "fights.lua"
    script.write_text((oracle.HERE / "answer.lua").read_text().split("-- the AI's view")[0] + "\nreply(result)\n")
    ask = oracle.ask
    vars(oracle)["ask"] = lambda engines, save, _, **options: ask(engines, save, script, **options)
    factions = {"factions": ["Random", "Random"]} if "era" in spec else {}
    oracle.generate(lambda _: engine, factions | spec, folder)


def count(save: Path, add_ons: Path, binary: str, causes: Counter[str]) -> Counter[str]:
    game = json.loads(gzip.decompress(save.with_suffix(".json.gz").read_bytes()))
    checks = list(load(SHARED / "conformance").fight(game))
    requests = "".join(json.dumps(request) + "\n" for request, _ in checks)
    command = [binary, "query", str(save), "--add-ons", str(add_ons)]
    run = subprocess.run(command, input=requests, capture_output=True, text=True, check=False)
    answers = [json.loads(line) for line in run.stdout.splitlines()]
    if len(answers) != len(checks):
        print(f"{save.stem} does not load: {run.stderr.strip()}", file=sys.stderr)
        return Counter(unread=1)
    tally: Counter[str] = Counter()
    for (request, holds), answer in zip(checks, answers, strict=True):
        warnings = answer.get("warnings", [])
        differs = "error" in answer or not holds(answer)
        if "error" in answer and "weapon" in json.dumps(answer):
            # The engine also simulates a weapon that the game does not let the player choose.
            tally["refused"] += 1
            continue
        # The game's prediction leaves scripts out, so a warning about one excuses no difference from it.
        silent = differs and all(warning["detail"].startswith(("[event]", "[lua]")) for warning in warnings)
        tally.update(fights=1, warned=bool(warnings), differ=differs, silent=silent)
        causes.update({f"{save.stem}: {warning['rule']}: {warning['detail']}" for warning in warnings})
        if silent:
            print(f"{save.stem}: no warning on {json.dumps(request)}", file=sys.stderr)
    return tally


def row(name: str, tally: Counter[str]) -> str:
    shares = [f"{100 * tally[key] / max(tally['fights'], 1):.1f}%" for key in ("warned", "differ")]
    return f"| {name} | {tally['fights']} | {shares[0]} | {shares[1]} | {tally['silent']} | {tally['refused']} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command", choices=["play", "count"])
    parser.add_argument("add_ons", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rest", nargs="*")
    parser.add_argument("--causes", type=int, default=0, help="also list this many of the commonest warnings")
    parser.add_argument("--plan", type=Path, default=SCRIPTS / "scenes" / "add-ons.jsonl", help="the games to play")
    args = parser.parse_args()
    if args.command == "play":
        for spec in map(json.loads, args.plan.read_text().splitlines()):
            if spec["name"] in args.rest or not args.rest:
                play(spec, args.add_ons, args.folder)
        return 0
    total: Counter[str] = Counter()
    causes: Counter[str] = Counter()
    print("| Save | Fights | With a warning | Differ | Differ with no warning | Weapon refused |")
    for answers in sorted(args.folder.glob("*.json.gz")):
        save = answers.with_name(answers.name.replace(".json", ""))
        tally = count(save, args.add_ons, args.rest[0], causes)
        total.update(tally)
        print(row(save.stem, tally))
    print(row("All", total))
    for cause, times in causes.most_common(args.causes):
        print(times, cause)
    return int(bool(total["silent"] or total["unread"]))


if __name__ == "__main__":
    sys.exit(main())
