"""The steps of play. A unit is named by its hex, (column, row)."""

import dataclasses
from dataclasses import dataclass

Hex = tuple[int, int]
Packed = tuple[str, Hex, Hex, int, str]


@dataclass(frozen=True)
class _Step:
    def __post_init__(self) -> None:
        # Answers give hexes as lists, which are not equal to tuples.
        for field in dataclasses.fields(self):
            if isinstance(value := getattr(self, field.name), list):
                object.__setattr__(self, field.name, tuple(value))


@dataclass(frozen=True)
class Move(_Step):
    """A unit walks along the cheapest path to a free hex, and takes the village there."""

    unit: Hex
    to: Hex


@dataclass(frozen=True)
class Attack(_Step):
    """A unit attacks its neighbour, which picks its weapon as the game does. Weapons count from 0."""

    unit: Hex
    target: Hex
    weapon: int


@dataclass(frozen=True)
class Recruit(_Step):
    type: str
    at: Hex


@dataclass(frozen=True)
class Recall(_Step):
    """`choice` counts from 0 in the recall lists that the game began with."""

    choice: int
    at: Hex


@dataclass(frozen=True)
class Advance(_Step):
    """The unit that is `State.advancing` takes one of its advancements, from 0."""

    choice: int


@dataclass(frozen=True)
class EndTurn(_Step):
    """The next side's turn begins, with its income and healing."""


Action = Move | Attack | Recruit | Recall | Advance | EndTurn

NOWHERE = (0, 0)


def pack(action: Action) -> Packed:
    match action:
        case Move(unit, to):
            return "move", unit, to, 0, ""
        case Attack(unit, target, weapon):
            return "attack", unit, target, weapon, ""
        case Recruit(type_id, at):
            return "recruit", at, NOWHERE, 0, type_id
        case Recall(choice, at):
            return "recall", at, NOWHERE, choice, ""
        case Advance(choice):
            return "advance", NOWHERE, NOWHERE, choice, ""
        case EndTurn():
            return "end", NOWHERE, NOWHERE, 0, ""
    raise TypeError(f"{action!r} is not an action")


def unpack(kind: str, first: Hex, second: Hex, index: int, type_id: str) -> Action:
    match kind:
        case "move":
            return Move(first, second)
        case "attack":
            return Attack(first, second, index)
        case "recruit":
            return Recruit(type_id, first)
        case "recall":
            return Recall(index, first)
        case "advance":
            return Advance(index)
        case _:
            return EndTurn()
