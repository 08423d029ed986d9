"""What all answers share."""

import json
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, Self

from . import _native


class _Wording(Protocol):
    def text(self) -> str: ...
    def html(self) -> str | None: ...
    def listing(self) -> str | None: ...


@dataclass(frozen=True)
class _Worded:
    """Stands in for the engine's answer in a pickle."""

    parts: tuple[str, str | None, str | None]

    def text(self) -> str:
        return self.parts[0]

    def html(self) -> str | None:
        return self.parts[1]

    def listing(self) -> str | None:
        return self.parts[2]


class Answer(Mapping[str, Any]):
    """The fields of the command line's `--json`, as keys and as attributes. A field that its class declares, and that
    this answer lacks, is None. `print` shows the command line's text, and a notebook its pictures."""

    def __init__(self, fields: dict[str, Any], wording: _Wording) -> None:
        self._fields = fields
        self._wording = wording

    @classmethod
    def _from_native(cls, native: _native.Answer) -> Self:
        for doubt in native.doubts():
            warnings.warn(doubt, stacklevel=4)
        return cls(json.loads(native.json()), native)

    @classmethod
    def _searched(cls, search: Callable[[], _native.Answer]) -> Self:
        try:
            return cls._from_native(search())
        except KeyboardInterrupt as interruption:
            if best := getattr(interruption, "_best", None):
                raise Interrupted(cls._from_native(best)) from None
            raise

    def html(self) -> str | None:
        """A whole page with its pictures, as `--html` writes it. A plan that breaks a rule has none."""
        return self._wording.html()

    def _repr_html_(self) -> str | None:
        page = self.html()
        return page and page.partition("<body>")[2].rpartition("</body>")[0]

    def __str__(self) -> str:
        return self._wording.text().rstrip("\n")

    def __repr__(self) -> str:
        # A plan's headline is wrapped with an indent, often just before its bound.
        headline = re.sub(r"\n  (?![ -])", " ", str(self)).splitlines()[0]
        return f"<{type(self).__name__}: {headline.removeprefix('# ')}>"

    def __getitem__(self, name: str) -> Any:  # noqa: ANN401
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __reduce__(self) -> tuple[type[Self], tuple[dict[str, Any], _Worded]]:
        wording = self._wording
        return type(self), (self._fields, _Worded((wording.text(), wording.html(), wording.listing())))

    # Hidden from type checkers, which would otherwise let any misspelt field pass.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            if name in self._fields or any(name in getattr(kind, "__annotations__", ()) for kind in type(self).mro()):
                return self._fields.get(name)
            raise AttributeError(f"this {type(self).__name__} has no field {name!r}; it has {', '.join(self)}")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a search. `answer` is the best that it had, with a true bound."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        super().__init__(answer)

    def __str__(self) -> str:
        return repr(self.answer)
