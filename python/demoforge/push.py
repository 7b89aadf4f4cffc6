"""demoforge/Push-v1."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

import _demoforge
from demoforge import _push_setup as setup
from demoforge._json import Json, StrPath, dumps, loads
from demoforge.release import Arrays

Step = tuple[Arrays, float, bool, bool, Json]


class PushEnv(gymnasium.Env[Json, ArrayLike]):
    """`table` takes the keys of a pipeline's [push], such as glyphs, font and max_steps."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": setup.FPS}

    def __init__(
        self,
        obs_type: str = "state",
        image_size: int = 96,
        render_mode: str | None = None,
        bodies: StrPath | None = None,
        playground: _demoforge.Playground | None = None,
        **table: Any,
    ) -> None:
        setup.check_render_mode(render_mode)
        self.render_mode = render_mode
        self._sensors = setup.Sensors(obs_type, image_size)
        playground = playground or setup.make_playground(bodies, table)
        self._games = _demoforge.Games(playground, 1, self._sensors.image_size, 1)
        self._letters = playground.letters()
        self._max_episode_steps = playground.max_steps()
        self.task = self.task_description = ""  # for LeRobot's policies that read language
        self.observation_space = self._sensors.space()
        self.action_space = setup.action_space()

    def _unpack(self, state: NDArray[np.float32], scores: list[float], pixels: Any) -> Step:
        reward, terminated, truncated, coverage, best_coverage, steps, piece = scores
        info = {
            "is_success": terminated > 0,
            "coverage": coverage,
            "best_coverage": best_coverage,
            "steps": int(steps),
            "letter": self._letters[int(piece)],
        }
        return self._sensors.observe(state, pixels), reward, terminated > 0, truncated > 0, info

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Arrays, Json]:
        """Options: letter, body, initial_object_pose, initial_agent_pos and goal_pose."""
        super().reset(seed=seed)
        seeds = self.np_random.integers(2**64, size=1, dtype=np.uint64)
        states, scores, frames = self._games.advance(
            setup.NO_ACTIONS, np.ones(1, bool), seeds, dumps(options) if options else ""
        )
        observation, *_, info = self._unpack(states[0], scores[0].tolist(), frames[0])
        self.task = self.task_description = setup.describe_task(info["letter"])
        return observation, info

    def step(self, action: ArrayLike) -> Step:
        target = np.asarray(action)
        if target.shape != (2,):
            raise ValueError(f"expected an action of shape (2,), not {target.shape}")
        return self._unpack(*self._games.step_one(*target.tolist()))

    def render(self) -> Any:
        return self._games.render(0, setup.RENDER_SIZE) if self.render_mode else None

    def expert(self, observation: Arrays | None = None) -> NDArray[np.float32]:
        """The planner's action. It reads the true state, so it can label anyone's episode."""
        return np.asarray(self._games.expert_actions(), np.float32).reshape(2)

    def save(self) -> Json:
        """The episode so far, as plain data."""
        return loads(self._games.history(0))

    def restore(self, saved: Json) -> Arrays:
        """Replays a saved episode, which brings back the engine's contact history too."""
        observation, _ = self.reset(options=saved["options"])
        for action in saved["actions"]:
            observation, *_ = self.step(action)
        return observation
