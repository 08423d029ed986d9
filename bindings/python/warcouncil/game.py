"""A game's rules."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, TypedDict, Unpack

from . import _native
from ._values import Number, Path, given, to_json, to_toml, to_word

Language = Literal["en", "zh"]


class Changes(TypedDict, total=False):
    """As the options of the same names: `set={"item.tent.cost.gold": 35}, by="30d"`."""

    maximize: str | Mapping[str, Number]
    reach: str | Mapping[str, Number]
    set: Mapping[str, Number | str | bool]
    by: int | str
    lang: Language


class Game:
    """Rules that have been checked. They may be the name of a built-in game, a file, TOML text with a line break in it,
    a dict of the same keys, or another Game. A Game never changes, and keeps the text of its file."""

    _request: dict[str, Any]
    _lang: Language

    def __init__(self, rules: "Rules" = "archers", **changes: Unpack[Changes]) -> None:
        if unknown := changes.keys() - Changes.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        request = rules._request if isinstance(rules, Game) else {"rules": _file(rules)}
        self._request = _changed(request, given(**changes))
        self._lang = changes.get("lang") or (rules._lang if isinstance(rules, Game) else "en")
        self._native = _native.Game(to_json(self._request), self._lang)
        name, text = self._native.file()
        self._request["rules"] = {"name": name, "text": text}

    @property
    def text(self) -> str:
        """The rules as TOML, without the changes."""
        return self._native.file()[1]

    def numbers(self) -> list[str]:
        """The paths of the numbers in the file, which `set` can change and a sweep can vary."""
        return [path for path, _ in self._native.numbers()]

    def export(self) -> str:
        """The game as an LP file, for any integer solver."""
        return self._native.export()

    def __getstate__(self) -> tuple[dict[str, Any], Language]:
        return self._request, self._lang

    def __setstate__(self, state: tuple[dict[str, Any], Language]) -> None:
        self._request, self._lang = state
        self._native = _native.Game(to_json(self._request), self._lang)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.__getstate__() == other.__getstate__()

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        goal = [f"{key} {self._request[key]}" for key in ("maximize", "reach") if key in self._request]
        changes = [f"{path}={value}" for path, value in self._request["set"]]
        return f"<Game: {', '.join([self._native.file()[0], *goal, *changes])}>"


Rules = Path | Mapping[str, Any] | Game


def games() -> dict[str, str]:
    """The title of each built-in game, by its name."""
    return dict(_native.games())


def _file(rules: Path | Mapping[str, Any]) -> object:
    if isinstance(rules, Mapping):
        return {"name": "<dict>", "text": to_toml(rules)}
    if not isinstance(rules, str | PathLike):
        raise TypeError(f"rules must be a game's name, a file, TOML text, a dict or a Game, not {type(rules).__name__}")
    return {"name": "<text>", "text": rules} if isinstance(rules, str) and "\n" in rules else rules


def _changed(request: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    goal: dict[str, str] = {key: to_word(changes[key], key) for key in ("maximize", "reach") if key in changes}
    if not isinstance(changes.get("set", {}), Mapping):
        raise TypeError("`set` must be a dict, such as {'item.tent.cost.gold': 35}")
    values = [*changes.get("set", {}).items(), *given(**{"goal.by": changes.get("by")}).items()]
    # A new goal takes the place of an old one of either kind.
    kept = {"rules": request["rules"]} if goal else request
    return {**kept, **goal, "set": [*request.get("set", []), *((path, to_word(it, path)) for path, it in values)]}
