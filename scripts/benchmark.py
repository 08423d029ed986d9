#!/usr/bin/env python3
"""Run the planner on the games of crates/planner/benches/real, and print plan, bound, gap and peak memory.

Each plan is replayed, and each claim is compared with the best known plan. Only a false answer fails the run: a weak
one does not. With --peer, HiGHS or CP-SAT gets the file of `export` and the same time, not counting the time to write
and read it. HiGHS needs `pip install highspy`, and CP-SAT needs that and `ortools`. Their figures are their own claims,
in floating point, and are not replayed.
"""

import argparse
import csv
import importlib
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

GAMES = Path(__file__).resolve().parent.parent / "crates/planner/benches/real"
# A run that takes this much longer than its time limit is ended, and counts as having no answer.
OVERTIME_SECONDS = 60


@dataclass
class Run:
    succeeded: bool
    output: str
    megabytes: float


@dataclass
class Result:
    status: str
    objective: Decimal | None = None
    bound: Decimal | None = None
    megabytes: float = 0

    def gap(self) -> float:
        """The distance from the plan to its bound, as a share of the larger; 1 without either."""
        if self.objective is None or self.bound is None:
            return 1
        return float(abs(self.bound - self.objective) / max(abs(self.bound), abs(self.objective), Decimal(1)))


def run(command: list[str | Path], seconds: float) -> Run:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout is not None
        timer = threading.Timer(seconds + OVERTIME_SECONDS, process.kill)
        timer.start()
        output = process.stdout.read()
        timer.cancel()
        # Unlike `wait`, this tells the peak memory of one child: in bytes on macOS, and in KiB elsewhere.
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    return Run(process.returncode == 0, output, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)


def parse(text: str) -> dict[str, Any]:
    return dict(json.loads(text, parse_float=Decimal, parse_int=Decimal))


def result_of(finished: Run) -> Result:
    if not finished.succeeded:
        return Result("failed", megabytes=finished.megabytes)
    answer = parse(finished.output)
    return Result(answer["status"], answer["objective"], answer["bound"], finished.megabytes)


def plan(binary: str, game: Path, seconds: float, known: Decimal, scratch: Path) -> tuple[Result, str | None]:
    """The planner's result, and what is false about it, if anything."""
    finished = run([binary, "plan", game, "--json", "--time-limit", str(seconds)], seconds)
    result = result_of(finished)
    if result.status in ("failed", "infeasible"):
        return result, f"{result.status}, but a plan gives {known}"
    sign = 1 if "maximize" in tomllib.loads(game.read_text(encoding="utf-8"))["goal"] else -1
    for reached in (known, result.objective):
        if reached is not None and result.bound is not None and sign * result.bound < sign * reached:
            return result, f"the bound is {result.bound}, but a plan gives {reached}"
    if result.objective is not None:
        path = scratch / "plan.json"
        path.write_text(finished.output, encoding="utf-8")
        replay = run([binary, "check", game, path, "--json", "--time-limit", "0"], 0)
        if not replay.succeeded or parse(replay.output)["objective"] != result.objective:
            return result, "replaying the plan does not give its objective"
    return result, None


def ask_peer(peer: str, binary: str, game: Path, seconds: float, scratch: Path) -> Result:
    """Each step has a process of its own, for its peak memory and because the two libraries cannot share one."""
    model = scratch / "game.lp"
    if not run([binary, "export", game, "--output", model], 0).succeeded:
        return Result("no export")
    worker: list[str | Path] = [sys.executable, __file__, binary, "--seconds", str(seconds), "--worker"]
    if peer == "cp-sat":
        if not run([*worker, "mps", model], 0).succeeded:
            return Result("failed")
        model = model.with_suffix(".mps")
    return result_of(run([*worker, peer, model], seconds))


def work(job: str, model: Path, seconds: float) -> None:
    """Solves `model` and prints the result as the planner would, or converts it to MPS."""
    if job == "cp-sat":
        builder = importlib.import_module("ortools.linear_solver.python.model_builder")
        programme, solver = builder.Model(), builder.Solver("sat")
        if not programme.import_from_mps_file(str(model)):
            sys.exit(f"CP-SAT cannot read {model}")
        solver.set_time_limit_in_seconds(seconds)
        # By default it cuts every variable's range down to 10^7.
        solver.set_solver_specific_parameters("mip_max_bound: 1e13")
        status = solver.solve(programme).name.lower().replace("not_solved", "unknown")
        has_plan = status in ("optimal", "feasible")
        figures = [solver.objective_value, solver.best_objective_bound] if has_plan else [math.inf, math.inf]
    else:
        highspy = importlib.import_module("highspy")
        solver = highspy.Highs()
        for option, value in (("output_flag", False), ("mip_rel_gap", 0), ("time_limit", seconds)):
            solver.setOptionValue(option, value)
        if solver.readModel(str(model)) == highspy.HighsStatus.kError:
            sys.exit(f"HiGHS cannot read {model}")
        if job == "mps":
            solver.writeModel(str(model.with_suffix(".mps")))
            return
        solver.run()
        info = solver.getInfo()
        has_plan = info.primal_solution_status == highspy.kSolutionStatusFeasible
        claims = {highspy.HighsModelStatus.kOptimal: "optimal", highspy.HighsModelStatus.kInfeasible: "infeasible"}
        status = claims.get(solver.getModelStatus(), "feasible" if has_plan else "unknown")
        figures = [info.objective_function_value if has_plan else math.inf, info.mip_dual_bound]
    objective, bound = (round(figure, 4) if math.isfinite(figure) else None for figure in figures)
    print(json.dumps({"status": status, "objective": objective, "bound": bound}))


def figure(value: Decimal | None) -> str:
    return "-" if value is None else f"{float(value):.7g}"


def print_row(game: str, known: str, solver: str, cells: list[str]) -> None:
    print(
        f"{game:<20} {known:>12}  {solver:<10} {cells[0]:<11}" + "".join(f"{cell:>13}" for cell in cells[1:]),
        flush=True,
    )


def arguments(names: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("--seconds", type=float, default=10, help="the time limit for each game and solver")
    parser.add_argument("--game", action="append", choices=names, metavar="NAME", help="only this game; repeatable")
    parser.add_argument("--peer", action="append", choices=["highs", "cp-sat"], default=[], help="repeatable")
    parser.add_argument("--worker", nargs=2, help=argparse.SUPPRESS)
    return parser.parse_args()


def main() -> int:
    with (GAMES / "best-known.csv").open(encoding="utf-8") as file:
        best_known = {row["game"]: Decimal(row["objective"]) for row in csv.DictReader(file)}
    args = arguments(list(best_known))
    if args.worker:
        work(args.worker[0], Path(args.worker[1]), args.seconds)
        return 0
    results: dict[str, list[Result]] = {solver: [] for solver in ["warcouncil", *args.peer]}
    false_answers = 0
    print_row("game", "best known", "solver", ["status", "plan", "bound", "gap", "peak MB"])
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.game or best_known:
            game, known = GAMES / f"{name}.toml", best_known[name]
            ours, fault = plan(args.binary, game, args.seconds, known, Path(scratch))
            for solver, earlier in results.items():
                is_ours = solver == "warcouncil"
                result = ours if is_ours else ask_peer(solver, args.binary, game, args.seconds, Path(scratch))
                earlier.append(result)
                cells = [result.status, figure(result.objective), figure(result.bound), f"{result.gap():.1%}"]
                print_row(name, figure(known), solver, [*cells, f"{result.megabytes:.0f}"])
            if fault:
                print(f"WRONG: {name}: {fault}")
                false_answers += 1
    for solver, own in results.items():
        plans, proofs = sum(it.objective is not None for it in own), sum(it.status == "optimal" for it in own)
        gap = statistics.median(it.gap() for it in own)
        print(f"{solver}: a plan in {plans} of {len(own)} games, {proofs} proved, median gap {gap:.1%}")
    return int(false_answers > 0)


if __name__ == "__main__":
    sys.exit(main())
