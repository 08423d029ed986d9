#!/usr/bin/env python3
"""Follow a way through a screen in the real Wesnoth, and compare how often the target dies with `warcouncil kill`.

The game runs through the oracle of the reference material, in a scratch user folder. Exits 1 if the count is more than
4 standard errors off.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from trials import Json, lua, play, save_text, standard_errors

TARGET = (4, 1)
# A gorge, two hexes wide, with the screen in it.
MAP = "\n".join(", ".join("Gg" if x in (4, 5) or y > 4 else "Xu" for x in range(9)) for y in range(9))
DEFENDERS = {TARGET: "type=Orcish Warrior;hitpoints=34", (4, 3): "type=Orcish Archer;hitpoints=17"}
ATTACKERS = {(4, 5): "type=Mage", (5, 6): "type=Bowman", (3, 6): "type=Horseman", (6, 6): "type=Cavalryman"}


def script(steps: list[Json], rounds: int) -> str:
    def result(of: Json) -> Json:
        attacker_dies = of["attacker"] is not None and of["attacker"]["hp"] == 0
        return {"hp": of["defender"]["hp"], "attacker_dies": str(attacker_dies).lower(), "next": of["next"]}

    plain = [
        {key: step[key] for key in ("from", "target", "weapon")}
        | {"moves": [(move["from"], move["to"]) for move in step["moves"]], "results": [*map(result, step["results"])]}
        for step in steps
    ]
    body = Path(__file__).with_suffix(".lua").read_text()
    return f"local rounds, target, steps = {rounds}, {lua(TARGET)}, {lua(plain)}\n{body}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("--wesnoth", choices=["1.16", "1.18"], default="1.18")
    parser.add_argument("--rounds", type=int, default=3000, help="how often the way is followed")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        save = Path(scratch) / "trial.save"
        save.write_text(save_text(args.wesnoth, MAP, ATTACKERS, DEFENDERS))
        request = json.dumps({"ask": "kill", "target": TARGET, "play": "best"})
        answer = json.loads(subprocess.check_output([args.binary, "query", save], input=request, text=True))
        way, chance = answer.get("way"), answer.get("chance")
        if not way or not way["screens"]:
            sys.exit(f"warcouncil found no way through a screen: {answer}")
        share = play(args.wesnoth, save, script(way["steps"], args.rounds), Path(scratch)) / args.rounds
    off = standard_errors(share, chance, args.rounds)
    print(f"{len(way['steps'])} steps: fixed {way['fixed_chance']:.4f}, best {chance:.4f} ({answer['status']})")
    print(f"in the game {share:.4f}, {off:+.1f} standard errors off")
    return int(abs(off) > 4)


if __name__ == "__main__":
    sys.exit(main())
