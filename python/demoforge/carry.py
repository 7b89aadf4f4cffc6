"""demoforge/Carry-v1."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

import _demoforge
from demoforge._json import Json
from demoforge.release import Arrays


class CarryEnv(gymnasium.Env[Json, ArrayLike]):
    """The whole robot in MuJoCo. Unless `privileged`, it is not told where the spheres are."""

    metadata = {"render_modes": [], "render_fps": 50}

    def __init__(self, spheres: int = 5, privileged: bool = True) -> None:
        _demoforge.Carrying(0, spheres)  # refuses a wrong count now
        self._spheres = spheres
        self._episode: _demoforge.Carrying | None = None
        sensors: dict[str, spaces.Space[Any]] = {
            "proprioception": spaces.Box(-1000, 1000, (12,), np.float32),
            "contact_map": spaces.Box(0, 1, (16, 16), np.uint8),
        }
        if privileged:
            sensors["spheres"] = spaces.Box(-1000, 1000, (spheres, 9), np.float32)
        self._names = list(sensors)
        self.observation_space = spaces.Dict(sensors)
        self.action_space = spaces.Box(-1, 1, (4,), np.float32)

    def _current(self) -> _demoforge.Carrying:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        return self._episode

    def _observe(self) -> tuple[Arrays, Json]:
        now = self._current()
        arrays = now.observe()
        info = {"is_success": now.truncated(), "strict": now.strict(), "margin": now.margin()}
        return {name: arrays[name] for name in self._names}, info

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Arrays, Json]:
        """The option `scenario` is the seed in an episode's metadata."""
        super().reset(seed=seed)
        options = dict(options or {})
        scenario = options.pop("scenario", self.np_random.integers(2**64, dtype=np.uint64))
        if options:
            raise ValueError(f"reset: unknown option {next(iter(options))!r}")
        self._episode = _demoforge.Carrying(int(scenario), self._spheres)
        return self._observe()

    def step(self, action: ArrayLike) -> tuple[Arrays, float, bool, bool, Json]:
        values = np.asarray(action)
        if values.shape != (4,):
            raise ValueError(f"expected an action of shape (4,), not {values.shape}")
        now = self._current()
        now.step(values.tolist())
        observation, info = self._observe()
        return observation, now.reward(), now.terminated(), now.truncated(), info

    def expert(self, observation: Arrays | None = None) -> NDArray[np.float32]:
        """The hand controller's action, from the true state."""
        return np.array(self._current().hand_action(), np.float32)
