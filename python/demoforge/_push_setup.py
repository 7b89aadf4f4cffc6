"""What the single and the vector environment of pushing share."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

import _demoforge
from demoforge._json import StrPath, dumps
from demoforge.release import Arrays

FPS = 20
RENDER_SIZE = 320
NO_ACTIONS = np.empty((0, 2))

# The columns of a state that each key holds.
_COLUMNS = {
    "state": {"agent_pos": slice(0, 2), "object_pose": slice(2, 5), "goal_pose": slice(5, 8)},
    "pixels": {"agent_pos": slice(0, 2)},
    "environment_state": {"agent_pos": slice(0, 2), "environment_state": slice(2, 8)},
}


@lru_cache(maxsize=8)
def _build(table: str, bodies: tuple[tuple[str, str], ...]) -> _demoforge.Playground:
    return _demoforge.make_playground(table, dict(bodies))


def make_playground(bodies: StrPath | None, table: dict[str, Any]) -> _demoforge.Playground:
    """`bodies` is a release or an export, whose bodies then take the place of a font's."""
    if bodies is None:
        if "font" in table:  # a file may have changed since the last call
            return _demoforge.make_playground(dumps(table), {})
        return _build(dumps(table), ())
    folders = (Path(bodies, "bodies"), Path(bodies, "demoforge", "bodies"))
    files = sorted(path for folder in folders for path in folder.glob("*.json"))
    if not files:
        raise _demoforge.InputError(f"bodies: {bodies} holds no bodies/*.json")
    return _build(dumps(table), tuple((f"bodies/{p.name}", p.read_text("utf-8")) for p in files))


class Sensors:
    def __init__(self, obs_type: str, image_size: int) -> None:
        if obs_type not in _COLUMNS:
            raise ValueError(f"obs_type: expected one of {', '.join(_COLUMNS)}, not {obs_type!r}")
        if image_size < 1:
            raise ValueError(f"image_size: expected at least 1, not {image_size}")
        self._columns = _COLUMNS[obs_type]
        self.image_size = image_size if obs_type == "pixels" else 0

    def space(self) -> spaces.Dict:
        boxes: dict[str, spaces.Space[Any]] = {
            name: spaces.Box(0, 640, (part.stop - part.start,), np.float32)
            for name, part in self._columns.items()
        }
        if self.image_size:
            boxes["pixels"] = spaces.Box(0, 255, (self.image_size, self.image_size, 3), np.uint8)
        return spaces.Dict(boxes)

    def observe(self, state: NDArray[np.float32], pixels: NDArray[np.uint8]) -> Arrays:
        observation: Arrays = {name: state[..., part] for name, part in self._columns.items()}
        if self.image_size:
            observation["pixels"] = pixels
        return observation


def describe_task(letter: str) -> str:
    return f"Push the glyph {letter} onto its goal."


def action_space() -> spaces.Box:
    return spaces.Box(28, 612, (2,), np.float32)


def check_render_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "rgb_array"):
        raise ValueError(f"render_mode: expected None or 'rgb_array', not {render_mode!r}")
