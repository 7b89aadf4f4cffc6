"""Lets LeRobot evaluate in demoforge/Push-v1.

lerobot-eval --env.discover_packages_path=lerobot_env_demoforge --env.type=demoforge ...
"""

from dataclasses import dataclass
from typing import Any

from lerobot.configs.types import FeatureType, PolicyFeature
from lerobot.envs.configs import EnvConfig

import demoforge


@EnvConfig.register_subclass("demoforge")
@dataclass
class DemoforgeEnv(EnvConfig):  # type: ignore[misc]
    task: str | None = "Push-v1"
    fps: int = 20
    episode_length: int = 600
    inputs: str = "image"  # or "state", as in the export
    image_size: int = 96
    glyphs: str = "A-Za-z"
    font: str = "liberation-sans-bold"
    goal_position: str = "centre"

    def __post_init__(self) -> None:
        if self.inputs not in ("image", "state"):
            raise ValueError(f"env.inputs: expected image or state, not {self.inputs!r}")
        self.features = {
            "action": PolicyFeature(FeatureType.ACTION, (2,)),
            "agent_pos": PolicyFeature(FeatureType.STATE, (2,)),
        }
        self.features_map = {"action": "action", "agent_pos": "observation.state"}
        if self.inputs == "image":
            shape = (self.image_size, self.image_size, 3)
            self.features["pixels"] = PolicyFeature(FeatureType.VISUAL, shape)
            self.features_map["pixels"] = "observation.image"
        else:
            self.features["environment_state"] = PolicyFeature(FeatureType.ENV, (6,))
            self.features_map["environment_state"] = "observation.environment_state"

    @property
    def package_name(self) -> str:
        return demoforge.__name__

    @property
    def gym_kwargs(self) -> dict[str, Any]:
        return {
            "obs_type": "pixels" if self.inputs == "image" else "environment_state",
            "image_size": self.image_size,
            "render_mode": "rgb_array",
            "max_steps": self.episode_length,
            "glyphs": self.glyphs,
            "font": self.font,
            "goal_position": self.goal_position,
        }
