"""demoforge/Shelf-v1."""

import math
import operator

import gymnasium
import numpy as np
from gymnasium import spaces

import _demoforge
from demoforge._json import Json, dumps

VIEW, PUSH = 0, 1
_CAMERAS = 98
_BUDGET = 25


class ShelfEnv(gymnasium.Env[Json, Json]):
    """Look or push until 25 actions are spent. The reward is the share of hidden objects found.

    An action holds `kind`, with `camera` for a view or `push` (x, y, angle) for a push. A push
    costs two, so with one action left it becomes a view from `camera`.
    """

    metadata = {"render_modes": []}

    def __init__(self, tier: str = "extreme", objects: str = "known", image_size: int = 64) -> None:
        self._settings = dumps({"tier": tier, "objects": objects, "image_size": image_size})
        _demoforge.Exploration.start(0, self._settings)  # refuses wrong settings now
        self._world: _demoforge.Exploration | None = None
        self.observation_space = spaces.Dict(
            depth=spaces.Box(0, 1500, (image_size, image_size), np.float32),
            classes=spaces.Box(0, 14, (image_size, image_size), np.uint8),
            camera=spaces.Discrete(_CAMERAS),
            remaining=spaces.Discrete(_BUDGET),
        )
        low, high = np.array([[0, 0, -math.pi / 6], [600, 400, math.pi / 6]], np.float32)
        self.action_space = spaces.Dict(
            kind=spaces.Discrete(2), camera=spaces.Discrete(_CAMERAS), push=spaces.Box(low, high)
        )

    def _enter(self, world: _demoforge.Exploration) -> tuple[Json, Json]:
        self._world = world
        counts = {"camera": np.int64(world.camera()), "remaining": np.int64(world.remaining())}
        info = {
            "is_success": world.found() == world.hidden(),
            "hidden": world.hidden(),
            "found": world.found(),
            "objects": world.objects(),
        }
        return {**world.images(), **counts}, info

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Json, Json]:
        super().reset(seed=seed)
        if options:
            raise ValueError(f"reset: unknown option {next(iter(options))!r}")
        scene = int(self.np_random.integers(2**64, dtype=np.uint64))
        return self._enter(_demoforge.Exploration.start(scene, self._settings))

    def step(self, action: Json) -> tuple[Json, float, bool, bool, Json]:
        before = self._world
        if before is None:
            raise gymnasium.error.ResetNeeded("call reset first")
        if action["kind"] not in (VIEW, PUSH):
            raise ValueError(f"kind: expected {VIEW} or {PUSH}, not {action['kind']!r}")
        if action["kind"] == PUSH and before.remaining() >= 2:
            x, y, angle = np.asarray(action["push"]).tolist()
            after = before.push(x, y, angle)
        else:
            after = before.view(operator.index(action.get("camera", before.camera())))
        observation, info = self._enter(after)
        reward = (after.found() - before.found()) / after.hidden()
        return observation, reward, after.remaining() == 0, False, info
