"""WML tags as plain data."""

from __future__ import annotations

import random
from dataclasses import dataclass, field


@dataclass
class Tag:
    name: str
    keys: dict[str, object] = field(default_factory=dict)
    children: list[Tag] = field(default_factory=list)

    def __str__(self) -> str:
        keys = "".join(f'{key}="{value}"\n' for key, value in self.keys.items())
        return f"[{self.name}]\n{keys}{''.join(map(str, self.children))}[/{self.name}]\n"

    def one_line(self) -> str:
        return str(self).replace("\n", " ").replace('"', "")

    def size(self) -> int:
        return 1 + len(self.keys) + sum(child.size() for child in self.children)

    def thinned(self, dice: random.Random, share: float) -> Tag:
        """A copy without about that share of its keys and tags. What a duel cannot do without stays."""
        needed = NEEDED_KEYS.get(self.name, ())
        keys = {key: value for key, value in self.keys.items() if key in needed or dice.random() > share}
        children = [child for child in self.children if child.keys.get("role") in FIGHTERS or dice.random() > share]
        return Tag(self.name, keys, [child.thinned(dice, share) for child in children])


FIGHTERS = ("attacker", "defender")
NEEDED_KEYS = {
    "unit": ("type", "side", "role", "x", "y"),
    "attack": ("name", "range", "type", "damage", "number"),
    "effect": ("apply_to", "name", "range", "type", "damage", "number"),
}
