"""Spreads a sweep over a Dask cluster: each task takes one price of a barracks, and sweeps the price of a tent.

    pip install ./bindings/python distributed pandas
    python dask_sweep.py [--scheduler tcp://HOST:8786]

With no scheduler it starts a cluster on this computer. Each worker needs warcouncil, but no file: a Game has its rules.
"""

import argparse
from collections.abc import Sequence

import pandas
import warcouncil
from distributed import Client, LocalCluster

TENT, BARRACKS = "item.tent.cost.gold", "item.barracks.cost.gold"


def sweep_row(barracks: int, game: warcouncil.Game, tents: Sequence[int]) -> warcouncil.Sweep:
    # Dask gives each task a core. Within a sweep, neighbours share their plans, so a task is a whole row.
    return warcouncil.sweep(game, {BARRACKS: [barracks], TENT: tents}, threads=1, time_limit=10)


def spread(client: Client, game: warcouncil.Game, barracks: Sequence[int], tents: Sequence[int]) -> pandas.DataFrame:
    rows: list[warcouncil.Sweep] = client.gather(client.map(sweep_row, barracks, game=game, tents=tents))
    return pandas.concat([row.to_pandas() for row in rows], ignore_index=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--scheduler", help="the address of a running cluster")
    scheduler = parser.parse_args().scheduler
    with Client(scheduler or LocalCluster(host="127.0.0.1", threads_per_worker=1, dashboard_address=None)) as client:
        table = spread(client, warcouncil.Game("archers"), range(200, 700, 10), range(20, 60))
        print(f"{len(table)} variants, {(table.status == 'optimal').sum()} proved. The most archers, by price:")
        print(table.pivot(index=BARRACKS, columns=TENT, values="objective"))


if __name__ == "__main__":
    main()
