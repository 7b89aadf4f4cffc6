"""Checks an export by playing what its client returns, from the export's own files."""

import json
from pathlib import Path

import gymnasium
import numpy as np

import demoforge  # noqa: F401 (registers the environments)


def index(folder):
    lines = Path(folder, "demoforge/episodes.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def assert_replays(folder, number, actions, frames=None, positions=None):
    metadata = index(folder)[number]
    environment = gymnasium.make(
        "demoforge/Push-v1", obs_type="pixels", bodies=folder, **metadata["rules"]
    )
    observation, _ = environment.reset(
        options={"body": metadata["body"], **metadata["reset_options"]}
    )
    assert len(actions) == metadata["steps"]
    for step, action in enumerate(actions):
        assert frames is None or np.array_equal(observation["pixels"], frames[step])
        assert positions is None or np.array_equal(observation["agent_pos"], positions[step])
        observation, _, terminated, _, info = environment.step(action)
    assert terminated and info["coverage"] == metadata["coverage"]
    return observation
