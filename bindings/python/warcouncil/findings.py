"""The answers about a board. docs/query.md describes their fields. A hex is [column, row], from 1."""

from typing import Any, Literal, TypedDict

from .answer import Answer

Record = dict[str, Any]


class Finding(Answer):
    side: int
    warnings: list[Record]


class Board(Finding):
    name: str
    turn: int
    to_move: int
    width: int
    height: int
    time_of_day: Record | None
    next_time_of_day: Record | None
    sides: list[Record]
    hexes: list[Record]


class Units(Finding):
    units: list[Record]


class Reach(Finding):
    unit: list[int]
    hexes: list[list[int]]


class Attackers(Finding):
    to: list[int]
    attackers: list[Record]


class ThreatMap(Finding):
    hexes: list[Record]


class Threat(Finding):
    hex: list[int]
    threat: float
    support: float
    threat_units: list[Record]
    support_units: list[Record]
    trace: Record | None


class Fighter(TypedDict):
    unit: list[int]
    type: str
    weapon: int | None
    weapon_name: str | None
    weapon_range: str | None
    weapon_type: str | None
    weapon_damage: int | None
    weapon_strikes: int | None
    damage: int
    strikes: int
    chance_to_hit: int
    hp: list[list[float]]
    death: float
    poisoned: float
    slowed: float
    petrified: float
    level_up: float
    untouched: float
    steps: Record


class Fight(Finding):
    attacker: Fighter
    defender: Fighter
    game_differs: bool
    weapons: list[Record] | None


class Kill(Finding):
    target: list[int]
    type: str
    this_turn: bool
    chance: float
    bound: float
    status: Literal["optimal", "feasible"]
    expected_damage: float
    hp: list[list[float]]
    poison: float
    slow: float
    attacks: list[Record]
    way: Record | None
    price: Record | None


class Targets(Finding):
    targets: list[Record]


class Danger(Finding):
    """A hex is safe only if its `bound` is 0: `death` is what the enemies were shown to achieve."""

    unit: list[int]
    hexes: list[Record]


class StandingDanger(Finding):
    units: list[Record]


class Advice(Finding):
    steps: list[Record]
    kills: list[Record]
    villages: int
    spent: int
    risks: list[Record]
    setbacks: list[Record]
    fog: bool


class History(Finding):
    steps: list[Record]
    attacks: list[Record]
    stopped: str | None


class Review(Finding):
    luck: list[Record]
    standings: list[Record]
    swings: list[Record]
    mistakes: list[Record]
    fights_left_out: int
    complete: bool
    stopped: str | None
