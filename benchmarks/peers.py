"""Measures the Python package beside gym-pusht and LeRobot's loader, on one core.

    build/interop/bin/python benchmarks/peers.py SCRATCH_FOLDER

`make test-interop` makes that venv. The contenders take turns, and are timed in CPU seconds.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gym_pusht  # noqa: F401 (registers its environment)
import gymnasium
import numpy as np
from lerobot.datasets.lerobot_dataset import LeRobotDataset

import demoforge

ROUNDS = 7
ROUND_SECONDS = 0.4
EPISODE_STEPS = 300  # gym-pusht's
VECTOR_SIZE = 64

Work = Callable[[], int]  # does a little, and returns how many steps or windows


def compare(title: str, contenders: dict[str, Work]) -> None:
    """The first is the peer."""
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(ROUNDS):
        for name, work in contenders.items():
            start, count = time.process_time(), 0
            while time.process_time() - start < ROUND_SECONDS:
                count += work()
            rates[name].append(count / (time.process_time() - start))
    print(title)
    peer = next(iter(rates.values()))
    for name, own in rates.items():
        ratio = statistics.median(a / b for a, b in zip(own, peer, strict=True))
        print(f"  {name:<28}{statistics.median(own):>10,.0f} a second{ratio:>8.1f} x")


def random_play(environment: Any, is_vector: bool = False) -> Work:
    """Whole episodes of uniformly random targets, resets included."""
    space = environment.action_space
    generator = np.random.default_rng(0)
    environment.reset(seed=0)

    def play() -> int:
        steps = 10 if is_vector else EPISODE_STEPS
        for action in generator.uniform(space.low, space.high, (steps, *space.shape)):
            _, _, terminated, _, _ = environment.step(action)
            if not is_vector and terminated:
                environment.reset()
        if not is_vector:
            environment.reset()
        return steps * (VECTOR_SIZE if is_vector else 1)

    return play


def compare_environments(ours: str, theirs: str) -> None:
    contenders = {"gym-pusht": random_play(gymnasium.make("gym_pusht/PushT-v0", obs_type=theirs))}
    for glyphs in ("T", "A-Za-z"):
        arguments: dict[str, Any] = {"obs_type": ours, "glyphs": glyphs, "max_steps": EPISODE_STEPS}
        single = gymnasium.make("demoforge/Push-v1", **arguments)
        vector = gymnasium.make_vec("demoforge/Push-v1", VECTOR_SIZE, workers=1, **arguments)
        contenders[f"single, {glyphs}"] = random_play(single)
        contenders[f"vector, {glyphs}"] = random_play(vector, is_vector=True)
    compare(f"steps from {ours}", contenders)


def compare_loaders() -> None:
    demoforge.generate("push-v1", "data", {"push.episodes_per_goal": 1, "push.goal_angles": 4})
    if not Path("lerobot").exists():
        demoforge.export("data", "lerobot", "lerobot")
    past, future = [-0.05, 0.0], [step / 20 for step in range(16)]
    offsets = {"observation.image": past, "observation.state": past, "action": future}
    theirs = LeRobotDataset("local/push", root="lerobot", delta_timestamps=offsets)
    ours = demoforge.open("data").windows(2, 16, past=["observations", "images"])
    generator = np.random.default_rng(0)

    def one_by_one(dataset: Any) -> Work:
        return lambda: len([dataset[i] for i in generator.integers(len(ours), size=16).tolist()])

    def in_batches() -> int:
        return len(ours.gather(generator.integers(len(ours), size=64))["actions"])

    compare(
        "shuffled windows of 2 frames and 16 actions",
        {"LeRobot": one_by_one(theirs), "one by one": one_by_one(ours), "batches": in_batches},
    )


def main() -> None:
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    compare_environments("state", "state")
    compare_environments("pixels", "pixels_agent_pos")
    compare_loaders()


if __name__ == "__main__":
    main()
