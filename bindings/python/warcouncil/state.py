"""A game that can be played on, for those who write their own players."""

import random
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from .actions import Action, Attack, Hex, Packed, pack, unpack

if TYPE_CHECKING:
    from .position import Position


class Soldier(NamedTuple):
    """A unit of a State. `State.position().units()` has its weapons and the rest."""

    at: Hex
    type: str
    side: int
    leader: bool
    hp: int
    max_hp: int
    experience: int
    moves: int
    attacks_left: int
    poisoned: bool
    slowed: bool
    petrified: bool


# An action, with the seed of its dice or else the index of its outcome.
_Step = tuple[Packed, int | None, int]


class _Trail(NamedTuple):
    """How a state came about, which is what a pickle holds."""

    earlier: "_Trail | None"
    step: _Step


class State:
    """A moment of a game, from `Position.state`. It never changes: an action gives a new one. States that come from one
    call of that method are equal if they hold the same, and can be the keys of a dict."""

    def __init__(self, native: _native.State, origin: tuple["Position", str], trail: _Trail | None = None) -> None:
        self._native, self._origin, self._trail = native, origin, trail

    @property
    def turn(self) -> int:
        return self._native.turn()

    @property
    def to_move(self) -> int:
        return self._native.to_move()

    @property
    def units(self) -> list[Soldier]:
        return [Soldier(*fields) for fields in self._native.units()]

    @property
    def advancing(self) -> Hex | None:
        """The unit, of either side, that must level up before play goes on."""
        return self._native.advancing()

    @property
    def winners(self) -> list[int] | None:
        """None while the game goes on, and empty if it has run out of turns. A state that lacks the units which a side
        cannot see may take a hidden enemy for beaten."""
        return self._native.winners()

    def gold(self, side: int) -> int | None:
        """None if it is not known."""
        return self._native.gold(side)

    def villages(self, side: int) -> list[Hex]:
        return self._native.villages(side)

    def actions(self, unit: Sequence[int] | None = None) -> list[Action]:
        """Every legal action; or the moves and attacks of one unit."""
        return [unpack(*packed) for packed in self._native.actions(None if unit is None else (unit[0], unit[1]))]

    def apply(self, action: Action, dice: random.Random | None = None) -> "State":
        """The state after an action. Only an attack draws on the `dice`, by default those of the `random` module."""
        return self._after((pack(action), (dice or random).getrandbits(64) if isinstance(action, Attack) else 0, 0))

    def outcomes(self, action: Action) -> list[tuple[float, "State"]]:
        """Each state that an action can lead to, after its exact chance."""
        packed = pack(action)
        return [
            (chance, State(native, self._origin, _Trail(self._trail, (packed, None, index))))
            for index, (chance, native) in enumerate(self._native.outcomes(packed))
        ]

    def position(self) -> "Position":
        """This moment, for questions such as `danger` and `advise`."""
        return type(self._origin[0])._from_native(self._native.position(), State.position, self)

    def _after(self, step: _Step) -> "State":
        packed, seed, index = step
        native = self._native.outcomes(packed)[index][1] if seed is None else self._native.apply(packed, seed)
        return State(native, self._origin, _Trail(self._trail, step))

    def _repr_html_(self) -> str | None:
        return self.position()._repr_html_()

    def __repr__(self) -> str:
        return f"<State: turn {self.turn}, side {self.to_move} to move, {len(self.units)} units>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self._native)

    def __copy__(self) -> "State":
        return self

    def __deepcopy__(self, memo: object) -> "State":
        return self

    def __reduce__(self) -> tuple[Callable[..., "State"], tuple[object, ...]]:
        steps, trail = [], self._trail
        while trail:
            steps.append(trail.step)
            trail = trail.earlier
        return _replay, (self._origin, steps[::-1])


def _replay(origin: tuple["Position", str], steps: list[_Step]) -> State:
    position, request = origin
    state = State(position._native.state(request), origin)
    for step in steps:
        state = state._after(step)
    return state
