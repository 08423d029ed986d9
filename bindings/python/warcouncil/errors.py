"""Why a request has no answer."""

from collections.abc import Sequence
from typing import NamedTuple


class Mistake(NamedTuple):
    """One cause, with its place if it has one. Lines and columns count from 1."""

    message: str
    file: str | None
    line: int | None
    column: int | None
    hints: list[str]


class Error(ValueError):
    """Bad input. Its text is what the command line prints; `message`, `file`, `line` and `column` are those of the
    first of its `mistakes`."""

    def __init__(self, text: str, mistakes: Sequence[Mistake] = ()) -> None:
        self.mistakes = [Mistake(*fields) for fields in mistakes] or [Mistake(text, None, None, None, [])]
        self.message, self.file, self.line, self.column, self.hints = self.mistakes[0]
        super().__init__(text)
