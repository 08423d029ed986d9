"""A save, a replay or a TOML position, and the questions about it."""

import os
import pathlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypedDict, TypeVar, Unpack, overload

from . import _native, findings
from ._values import Path, given, to_json, to_toml
from .errors import Error
from .game import Language
from .state import State

Hex = Sequence[int]
Play = Literal["best", "fixed"]
Found = TypeVar("Found", bound=findings.Finding)


class Viewpoint(TypedDict, total=False):
    """Who asks, when, and after what, as in docs/query.md. `when` may also be (turn, side) or (turn, side, action)."""

    side: int
    see_all: bool
    as_ai: bool
    when: Sequence[int] | Mapping[str, int]
    assume: Sequence[Mapping[str, Any]]
    moves: Sequence[Sequence[Hex]]


class Asking(Viewpoint, total=False):
    time_limit: float


class Position:
    """A position that is loaded once, and answers any number of questions from any thread.

    `source` is a file, its bytes, TOML text with a line break in it, or a dict of the same keys. The default is the
    built-in example. `data` and `add_ons` are Wesnoth's folders, if they are not found. A hex is (column, row), from 1.
    Answers use only what the asking side can see.
    """

    def __init__(
        self,
        source: Path | bytes | Mapping[str, Any] | None = None,
        *,
        data: Path | None = None,
        add_ons: Path | None = None,
        any_version: bool = False,
        lang: Language = "en",
    ) -> None:
        request = given(data=data and os.path.abspath(data), add_ons=add_ons and os.path.abspath(add_ons))
        request["any_version"] = any_version
        file = None
        if isinstance(source, Mapping):
            file = ("<dict>", to_toml(source).encode())
        elif isinstance(source, bytes):
            file = ("<bytes>", source)
        elif isinstance(source, str) and "\n" in source:
            file = ("<text>", source.encode())
        elif source is not None:
            request["file"] = os.path.abspath(source)
        self._native = _native.Position(to_json(request), file, lang)
        # The game overwrites its autosaves, and another computer may lack the file, so a pickle has its bytes.
        if (path := request.get("file")) and not self._native.has_map_file():
            file = (str(path), pathlib.Path(str(path)).read_bytes())
        self._recipe: tuple[Callable[..., Position], tuple[object, ...]] = (_load, (to_json(request), file, lang))

    def board(self, **viewpoint: Unpack[Viewpoint]) -> findings.Board:
        """The map, the sides and the time of day."""
        return self._ask(findings.Board, viewpoint, ask="board")

    def units(self, **viewpoint: Unpack[Viewpoint]) -> findings.Units:
        """The units that are seen."""
        return self._ask(findings.Units, viewpoint, ask="units")

    def reach(self, unit: Hex, *, full_moves: bool = False, **viewpoint: Unpack[Viewpoint]) -> findings.Reach:
        """Where a unit can go."""
        return self._ask(findings.Reach, viewpoint, ask="reach", unit=unit, full_moves=full_moves)

    def attackers(self, hex: Hex, **viewpoint: Unpack[Viewpoint]) -> findings.Attackers:
        """Who can attack a hex, and from where."""
        return self._ask(findings.Attackers, viewpoint, ask="reach", to=hex)

    @overload
    def threat(
        self, *, rating: str = ..., assign: str = ..., as_saved: bool = ..., **viewpoint: Unpack[Viewpoint]
    ) -> findings.ThreatMap: ...
    @overload
    def threat(
        self,
        hex: Hex,
        *,
        rating: str = ...,
        assign: str = ...,
        as_saved: bool = ...,
        explain: bool = ...,
        **viewpoint: Unpack[Viewpoint],
    ) -> findings.Threat: ...
    def threat(self, hex: Hex | None = None, **options: Any) -> findings.Finding:
        """The power that each side can bring on a hex, or on every hex."""
        return self._ask(findings.ThreatMap if hex is None else findings.Threat, options, ask="threat", hex=hex)

    def fight(
        self,
        attacker: Hex,
        defender: Hex,
        *,
        from_hex: Hex | None = None,
        weapon: int | None = None,
        next_turn: bool = False,
        as_game: bool = False,
        compare: bool = False,
        **viewpoint: Unpack[Viewpoint],
    ) -> findings.Fight:
        """The exact odds of one fight. Weapons count from 0; the default is the best."""
        options = {**viewpoint, "from": from_hex, "next_turn": next_turn, "as_game": as_game, "compare": compare}
        return self._ask(findings.Fight, options, ask="fight", attacker=attacker, defender=defender, weapon=weapon)

    def kill(
        self,
        target: Hex,
        *,
        attacks: Sequence[Mapping[str, Any]] | None = None,
        play: Play = "best",
        price: bool | None = None,
        **asking: Unpack[Asking],
    ) -> findings.Kill:
        """The best way to kill a unit, or the odds of the given `attacks`."""
        return self._ask(findings.Kill, asking, ask="kill", target=target, attacks=attacks, play=play, price=price)

    def targets(self, *, play: Play = "best", **asking: Unpack[Asking]) -> findings.Targets:
        """`kill` for each enemy that can be attacked, likeliest first."""
        return self._ask(findings.Targets, asking, ask="kill", play=play)

    @overload
    def danger(self, *, play: Play = ..., **asking: Unpack[Asking]) -> findings.StandingDanger: ...
    @overload
    def danger(self, unit: Hex, *, play: Play = ..., **asking: Unpack[Asking]) -> findings.Danger: ...
    def danger(self, unit: Hex | None = None, *, play: Play = "best", **asking: Unpack[Asking]) -> findings.Finding:
        """A unit's chance of death on each hex that it can reach; or that of each unit where it stands."""
        kind = findings.StandingDanger if unit is None else findings.Danger
        return self._ask(kind, asking, ask="danger", unit=unit, play=play)

    def advise(
        self, *, work: int | None = None, weights: Mapping[str, float] | None = None, **asking: Unpack[Asking]
    ) -> findings.Advice:
        """A plan for the rest of the turn. It is advice, not a proof."""
        return self._ask(findings.Advice, asking, ask="advise", work=work, weights=weights)

    def history(self, **viewpoint: Unpack[Viewpoint]) -> findings.History:
        """The actions of a replay, or of the game that led to a save."""
        return self._ask(findings.History, viewpoint, ask="history")

    def review(self, *, mistakes: int | None = None, **viewpoint: Unpack[Viewpoint]) -> findings.Review:
        """The luck and the mistakes of that game."""
        return self._ask(findings.Review, viewpoint, ask="review", mistakes=mistakes)

    def ask(self, request: Mapping[str, Any]) -> findings.Finding:
        """Any request of docs/query.md, with that page's defaults."""
        return self._ask(findings.Finding, request)

    def state(self, **viewpoint: Unpack[Viewpoint]) -> State:
        """The game, to be played on from here. Without `see_all`, it holds only what the side can see."""
        request = _request(viewpoint, ask="board")
        return State(self._native.state(request), (self, request))

    def _ask(self, kind: type[Found], options: Mapping[str, Any], **question: object) -> Found:
        return kind._searched(lambda: self._native.ask(_request(options, **question)))

    def _repr_html_(self) -> str | None:
        return self.board()._repr_html_()

    def __repr__(self) -> str:
        try:
            board = self.board()
        except Error as error:
            return f"<Position: {error.message}>"
        return f"<Position: {board.name or 'unnamed'}, turn {board.turn}, side {board.to_move} to move>"

    def __reduce__(self) -> tuple[Callable[..., "Position"], tuple[object, ...]]:
        return self._recipe

    @classmethod
    def _from_native(
        cls, native: _native.Position, remake: Callable[..., "Position"], *arguments: object
    ) -> "Position":
        position = cls.__new__(cls)
        position._native, position._recipe = native, (remake, arguments)
        return position


def _load(request: str, file: tuple[str, bytes] | None, lang: str) -> Position:
    return Position._from_native(_native.Position(request, file, lang), _load, request, file, lang)


def _request(options: Mapping[str, Any], **question: object) -> str:
    when = options.get("when")
    if isinstance(when, tuple | list) and len(when) in (2, 3):
        when = dict(zip(("turn", "side", "action"), when, strict=False))
    return to_json({**options, "when": when, **question})
