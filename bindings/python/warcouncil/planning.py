"""The planner's three questions. Each releases the interpreter's lock, and raises `Interrupted` on Ctrl-C."""

import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice, pairwise
from typing import Any, Unpack

from ._values import Number, Path, given, to_json, to_word
from .errors import Error
from .game import Changes, Game, Rules
from .plans import Check, Order, Plan, Sweep

# A file; the text of a list such as "30 tent, 2 barracks"; its lines; its orders; or an answer that has them.
Written = Path | Iterable[str] | Iterable[Order] | Mapping[str, Any]

MOST_VARIANTS = 10_000


def plan(
    rules: Rules = "archers",
    *,
    start_from: Written | None = None,
    after: Written | None = None,
    at: int | str | None = None,
    distinct: str | None = None,
    supply: bool = False,
    time_limit: float = 60,
    threads: int | None = None,
    memory: int | None = None,
    **changes: Unpack[Changes],
) -> Plan:
    """Finds the best plan, with a proof or a true bound.

    It is never worse than `start_from`. It keeps the opening `after`, up to the time `at`. With `distinct`, there is
    one optimal plan for each final count of that item. `time_limit` is in seconds, and `memory` in bytes.
    """
    request = {
        "from": None if start_from is None else _plan_file(start_from),
        "after": None if after is None else _plan_file(after),
        "at": None if at is None else to_word(at, "at"),
        "distinct": distinct,
        "supply": supply,
        "limits": _limits(time_limit=time_limit, threads=threads, memory=memory),
    }
    game = Game(rules, **changes)
    return Plan._searched(lambda: game._native.plan(to_json(request)))


def check(
    rules: Rules,
    plan: Written,
    *,
    grade: bool = True,
    supply: bool = False,
    time_limit: float = 60,
    threads: int | None = None,
    memory: int | None = None,
    **changes: Unpack[Changes],
) -> Check:
    """Replays a plan. One that breaks a rule is an answer, whose `valid` is False.

    With `grade`, it also searches for the optimum and for where the plan lost ground. With `supply`, the number in
    "16 Hatchery" is the supply in use.
    """
    limits = to_json(_limits(time_limit=time_limit, threads=threads, memory=memory)) if grade else None
    game = Game(rules, **changes)
    return Check._searched(lambda: game._native.check(to_json(_plan_file(plan)), supply, limits))


def sweep(
    rules: Rules,
    vary: str | Sequence[str] | Mapping[str, str | Iterable[Number]],
    *,
    time_limit: float = 60,
    threads: int | None = None,
    memory: int | None = None,
    **changes: Unpack[Changes],
) -> Sweep:
    """Solves the game for each value of one or two numbers. `time_limit` is for each variant.

    `vary` is as after `--vary`, or has evenly spaced values by path: `{"item.tent.cost.gold": range(20, 41, 5)}`.
    """
    if isinstance(vary, Mapping):
        vary = [f"{path}={it if isinstance(it, str) else _range(it, path)}" for path, it in vary.items()]
    limits = _limits(time_limit=time_limit, threads=threads, memory=memory)
    request = {"vary": [vary] if isinstance(vary, str) else vary, "limits": limits}
    game = Game(rules, **changes)
    return Sweep._searched(lambda: game._native.sweep(to_json(request)))


def _limits(**limits: float | None) -> dict[str, object]:
    for name, value in given(**limits).items():
        if not isinstance(value, numbers.Real | Decimal) or value < 0:
            raise Error(f"`{name}` is {value!r}, which is not a number from 0")
    return given(**limits)


def _range(values: Iterable[Number], path: str) -> str:
    if not isinstance(values, Iterable):
        raise Error(f"`{path}` needs a list or a range of values, not {values!r}")
    words = [to_word(value, path) for value in islice(values, MOST_VARIANTS + 1)]
    try:
        steps = {after - before for before, after in pairwise(map(Decimal, words))}
    except ArithmeticError:
        raise Error(f"the values of `{path}` must be decimals; write times as text, such as '3d..6d:1d'") from None
    if not words or len(steps) > 1:
        raise Error(
            f"the values of `{path}` must be evenly spaced; for others, call `plan` with `set` for each. "
            "Steps of floats drift, so write those as text, such as '20..21:0.1'"
        )
    return f"{words[0]}..{words[-1]}" + "".join(f":{abs(step):f}" for step in steps)


def _plan_file(written: Written) -> object:
    if isinstance(written, os.PathLike):
        return written
    if isinstance(written, str):
        # A missing file must not pass for an order, so text is told by its blanks.
        is_text = len(written.split()) > 1 and not os.path.exists(written)
        return {"name": "<text>", "text": written} if is_text else written
    if isinstance(written, Mapping):
        return {"name": "<plan>", "text": to_json({key: written.get(key) for key in ("ticks", "orders")})}
    # A table of pandas would give the names of its columns.
    parts = list(written.to_dict("records") if hasattr(written, "columns") and hasattr(written, "to_dict") else written)
    if all(isinstance(line, str) for line in parts):
        # The lines of an open file end in line breaks of their own.
        return {"name": "<plan>", "text": "\n".join(str(line).rstrip("\n") for line in parts)}
    return {"name": "<plan>", "text": to_json({"orders": parts})}
