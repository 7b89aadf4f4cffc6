"""Scores a Python policy on the tasks of `demoforge eval`."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

import _demoforge
from demoforge._json import Json, assignments, loads
from demoforge.push import PushEnv
from demoforge.release import Arrays


def evaluate(
    policy: Callable[[Arrays], ArrayLike],
    obs_type: str = "state",
    image_size: int = 96,
    on_reset: Callable[[PushEnv, Json], object] | None = None,
    **settings: Any,
) -> Json:
    """Plays the fixed 520 pushing tasks, or those that `settings` (the keys of eval) ask for.

    Before each task, `on_reset` gets the environment and its info, which names the letter.
    """
    evaluation = _demoforge.Evaluation(assignments(settings))
    environment = PushEnv(obs_type, image_size, playground=evaluation.playground())
    for index in range(len(evaluation)):
        observation, info = environment.reset(seed=index, options=loads(evaluation.options(index)))
        if on_reset:
            on_reset(environment, info)
        done = False
        while not done:
            observation, _, terminated, truncated, _ = environment.step(policy(observation))
            done = terminated or truncated
        evaluation.keep(environment._games)
    return loads(evaluation.conclude())
