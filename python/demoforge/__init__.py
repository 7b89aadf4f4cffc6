"""Demonstration datasets that replay, and regenerate byte for byte."""

import gymnasium

import _demoforge
from _demoforge import DataError, Error, InputError
from demoforge.commands import audit, export, generate, merge, run, verify
from demoforge.evaluation import evaluate
from demoforge.release import Episode, Release, Windows, open

__all__ = [
    "DataError",
    "Episode",
    "Error",
    "InputError",
    "Release",
    "Windows",
    "audit",
    "evaluate",
    "export",
    "generate",
    "merge",
    "open",
    "run",
    "verify",
]
__version__: str = _demoforge.version()

gymnasium.register(
    "demoforge/Push-v1",
    entry_point="demoforge.push:PushEnv",
    vector_entry_point="demoforge.push_vector:PushVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
gymnasium.register("demoforge/Carry-v1", entry_point="demoforge.carry:CarryEnv")
gymnasium.register("demoforge/Shelf-v1", entry_point="demoforge.shelf:ShelfEnv")
