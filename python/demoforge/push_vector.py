"""Many pushing environments, stepped in C++ on all cores."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

import _demoforge
from demoforge import _push_setup as setup
from demoforge._json import Json, StrPath, dumps
from demoforge.release import Arrays

Flags = NDArray[np.bool_]
Steps = tuple[Arrays, NDArray[np.float64], Flags, Flags, Json]


class PushVectorEnv(VectorEnv[Arrays, Any, NDArray[Any]]):
    """Environment i runs as a single one would with the seed plus i."""

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        workers: int | None = None,
        obs_type: str = "state",
        image_size: int = 96,
        render_mode: str | None = None,
        bodies: StrPath | None = None,
        **table: Any,
    ) -> None:
        if num_envs < 1:
            raise ValueError(f"num_envs: expected at least 1, not {num_envs}")
        setup.check_render_mode(render_mode)
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {
            "autoreset_mode": self.autoreset_mode,
            "render_modes": ["rgb_array"],
            "render_fps": setup.FPS,
        }
        self._sensors = setup.Sensors(obs_type, image_size)
        playground = setup.make_playground(bodies, table)
        self._games = _demoforge.Games(
            playground, num_envs, self._sensors.image_size, workers or _demoforge.default_workers()
        )
        self._letters = np.array(playground.letters(), object)
        self._generators = [np.random.default_rng() for _ in range(num_envs)]
        self._ended = np.zeros(num_envs, bool)
        self.single_observation_space = self._sensors.space()
        self.single_action_space = setup.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def _advance(self, actions: NDArray[Any], resets: Flags, options: str = "") -> Steps:
        seeds = np.zeros(self.num_envs, np.uint64)
        for index in np.flatnonzero(resets):
            seeds[index] = self._generators[index].integers(2**64, dtype=np.uint64)
        states, scores, frames = self._games.advance(actions, resets, seeds, options)
        reward, terminated, truncated, coverage, best_coverage, steps, piece = scores.T
        self._ended = terminated + truncated > 0
        infos: Json = {
            "is_success": terminated > 0,
            "coverage": coverage,
            "best_coverage": best_coverage,
            "steps": steps.astype(int),
            "letter": self._letters[piece.astype(int)],
        }
        infos |= {"_" + name: np.ones(self.num_envs, bool) for name in infos}
        observations = self._sensors.observe(states, frames)
        return observations, np.where(resets, 0.0, reward), terminated > 0, truncated > 0, infos

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Json | None = None
    ) -> tuple[Arrays, Json]:
        """Options are a single environment's, and reset_mask, which picks those to reset."""
        options = dict(options or {})
        mask = np.asarray(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise ValueError(f"reset_mask: expected {self.num_envs} booleans")
        if seed is not None:
            seeds = seed if isinstance(seed, Sequence) else range(seed, seed + self.num_envs)
            for index, own in zip(range(self.num_envs), seeds, strict=True):
                if own is not None and mask[index]:
                    self._generators[index] = np.random.default_rng(own)
        observations, *_, infos = self._advance(setup.NO_ACTIONS, mask, dumps(options))
        return observations, infos

    def step(self, actions: Any) -> Steps:
        targets = np.ascontiguousarray(actions, np.float64)
        if targets.shape != (self.num_envs, 2):
            raise ValueError(f"expected actions of shape ({self.num_envs}, 2), not {targets.shape}")
        if self.autoreset_mode == AutoresetMode.DISABLED and self._ended.any():
            raise gymnasium.error.ResetNeeded("an episode is over; reset it with reset_mask")
        observations, rewards, terminated, truncated, infos = self._advance(targets, self._ended)
        if self.autoreset_mode == AutoresetMode.SAME_STEP and self._ended.any():
            ended = self._ended
            finals = np.full(self.num_envs, None)
            for index in np.flatnonzero(ended):
                finals[index] = {name: values[index] for name, values in observations.items()}
            # As in Gymnasium's own, the environments that go on have zeros here.
            final_info = {name: np.zeros_like(values) for name, values in infos.items()}
            for name, values in infos.items():
                final_info[name][ended] = values[ended]
            observations, *_, infos = self._advance(setup.NO_ACTIONS, ended)
            infos |= {"final_obs": finals, "final_info": final_info}
            infos |= {"_final_obs": ended, "_final_info": ended}
        return observations, rewards, terminated, truncated, infos

    def render(self) -> Any:
        if not self.render_mode:
            return None
        return tuple(self._games.render(i, setup.RENDER_SIZE) for i in range(self.num_envs))

    def expert(self, observations: Arrays | None = None) -> NDArray[np.float32]:
        """The planner's action in each environment, from its true state."""
        return np.asarray(self._games.expert_actions(), np.float32)
