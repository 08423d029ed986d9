"""Provably best build orders, and exact danger on a hex board.

>>> import warcouncil
>>> warcouncil.plan("archers").objective
24
>>> round(warcouncil.Position().kill((7, 3)).chance, 3)
0.778
"""

from . import _native
from .actions import Action, Advance, Attack, EndTurn, Move, Recall, Recruit
from .answer import Answer, Interrupted
from .errors import Error, Mistake
from .game import Game, games
from .planning import check, plan, sweep
from .plans import Check, Plan, Sweep
from .position import Position
from .state import Soldier, State

__version__ = _native.VERSION

__all__ = [
    "Action",
    "Advance",
    "Answer",
    "Attack",
    "Check",
    "EndTurn",
    "Error",
    "Game",
    "Interrupted",
    "Mistake",
    "Move",
    "Plan",
    "Position",
    "Recall",
    "Recruit",
    "Soldier",
    "State",
    "Sweep",
    "check",
    "games",
    "plan",
    "sweep",
]
