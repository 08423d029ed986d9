"""The planner's answers. docs/planning.md describes their fields. Times are in ticks."""

from collections import Counter
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from .answer import Answer

if TYPE_CHECKING:
    import pandas

Status = Literal["optimal", "feasible", "infeasible", "unknown"]


class Order(TypedDict):
    tick: int
    name: str
    count: int


class Plan(Answer):
    """The best plan that was found, and what is proved about it."""

    status: Status
    objective: int | float | None
    bound: int | float | None
    ticks: int | None
    orders: list[Order]
    seconds: float
    phases: list[dict[str, Any]]
    stopped_by: Literal["time", "memory", "interrupt"] | None
    then: dict[str, Any] | None
    why: dict[str, Any] | None
    after: int | None
    distinct: str | None
    plans: list[dict[str, Any]] | None
    plans_complete: bool | None

    def listing(self) -> str:
        """A short line for each order, as `--list` prints."""
        return self._wording.listing() or ""


class Check(Answer):
    """A plan's result and where it lost ground, or the first rule that it breaks."""

    valid: bool
    objective: int | float | None
    ticks: int | None
    orders: list[Order] | None
    phases: list[dict[str, Any]] | None
    optimum: int | float | None
    best: dict[str, Any] | None
    losses: list[dict[str, Any]] | None
    losses_complete: bool | None
    implied: list[dict[str, Any]] | None
    late: list[dict[str, Any]] | None
    columns: list[str] | None
    timeline: list[list[Any]] | None
    error: dict[str, Any] | None
    opening: dict[str, Any] | None


class Sweep(Answer):
    """The best result for each value of one or two numbers."""

    paths: list[str]
    rows: list[dict[str, Any]]
    unused: list[str]

    def records(self) -> list[dict[str, Any]]:
        """A flat dict for each variant: its values, `objective`, `bound`, `status`, and as `orders.NAME` how many of
        each order its plan has."""
        names = dict.fromkeys([order["name"] for row in self.rows for order in row["orders"]] + self.unused)
        records = []
        for row in self.rows:
            totals: Counter[str] = Counter()
            for order in row["orders"]:
                totals[order["name"]] += order["count"]
            counts = {f"orders.{name}": None if row["objective"] is None else totals[name] for name in names}
            records.append({**row["values"], **{key: row[key] for key in ("objective", "bound", "status")}, **counts})
        return records

    def to_pandas(self) -> "pandas.DataFrame":
        """The `records` as a table. Whole numbers stay whole, also beside a missing one."""
        import pandas

        return pandas.DataFrame(self.records(), dtype=object).convert_dtypes()
