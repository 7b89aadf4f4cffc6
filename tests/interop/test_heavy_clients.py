"""The heavy clients, against the installed wheel."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from exports import assert_replays, index
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from robomimic.utils import obs_utils
from robomimic.utils.dataset import SequenceDataset

import demoforge

BIN = Path(sys.executable).parent


@pytest.fixture(autouse=True)
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))


def command(name, *arguments):
    subprocess.run([BIN / name, *map(str, arguments)], check=True)


def test_lerobot_returns_what_replays(smoke):
    command("demoforge", "export", smoke, "--to", "lerobot", "-o", "out")
    dataset = LeRobotDataset("local/push", root="out")
    for number in (0, 11):
        episode = dataset.meta.episodes[number]
        rows = [
            dataset[i] for i in range(episode["dataset_from_index"], episode["dataset_to_index"])
        ]
        frames = [(row["observation.image"] * 255).round().byte().permute(1, 2, 0) for row in rows]
        assert_replays("out", number, [row["action"].numpy() for row in rows], frames)
        assert rows[0]["task"] == f"Push the glyph {index('out')[number]['letter']} onto its goal."


@pytest.mark.parametrize("inputs", ["image", "state"])
def test_lerobot_trains_and_evaluates(smoke, inputs):
    demoforge.export(smoke, "out", "lerobot", inputs=inputs)
    small = ["dim_model=32", "dim_feedforward=32", "chunk_size=8", "n_action_steps=8", "type=act"]
    small += ["pretrained_backbone_weights=null", "push_to_hub=false", "device=cpu"]
    command(
        "lerobot-train",
        *("--dataset.repo_id=local/push", "--dataset.root=out", "--output_dir=run"),
        *("--steps=3", "--batch_size=2", "--num_workers=0"),
        *(f"--policy.{setting}" for setting in small),
    )
    model = Path("run/checkpoints/last/pretrained_model")
    seen = set(json.loads((model / "config.json").read_text())["input_features"])
    other = "observation.image" if inputs == "image" else "observation.environment_state"
    assert seen == {"observation.state", other}
    command(
        "lerobot-eval",
        *("--env.discover_packages_path=lerobot_env_demoforge", "--env.type=demoforge"),
        *(f"--env.inputs={inputs}", "--env.episode_length=10", "--env.glyphs=T"),
        *(f"--policy.path={model}", "--eval.n_episodes=2", "--eval.batch_size=2"),
        "--output_dir=scores",
    )
    assert json.loads(Path("scores/eval_info.json").read_text())["overall"]["n_episodes"] == 2


def test_lerobots_evaluation_counts_the_experts_successes():
    from lerobot.envs.factory import make_env
    from lerobot.policies.pretrained import PreTrainedPolicy
    from lerobot.scripts.lerobot_eval import eval_policy
    from lerobot_env_demoforge import DemoforgeEnv

    environments = make_env(DemoforgeEnv(glyphs="LT"), n_envs=3)["demoforge"][0]

    class Expert(PreTrainedPolicy):
        config_class, name = dict, "expert"
        get_optim_params = forward = predict_action_chunk = None

        def __init__(self):
            torch.nn.Module.__init__(self)

        def reset(self):
            pass

        def select_action(self, batch):
            return torch.tensor(np.array(environments.call("expert")))

    scores = eval_policy(
        environments, Expert(), *[lambda value: value] * 4, n_episodes=3, start_seed=0
    )
    assert scores["aggregated"]["pc_success"] == 100


def test_robomimic_returns_what_replays(smoke):
    demoforge.export(smoke, "out", "robomimic")
    obs_utils.initialize_obs_utils_with_obs_specs(
        {"obs": {"low_dim": ["agent_pos"], "rgb": ["pixels"]}}
    )
    dataset = SequenceDataset("out/demos.hdf5", ["agent_pos", "pixels"], ["actions"])
    rows = [dataset[step] for step in range(index("out")[0]["steps"])]
    actions = [row["actions"][0].astype(float) * 292 + 320 for row in rows]
    assert_replays("out", 0, actions, [row["obs"]["pixels"][0] for row in rows])


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_dataloader_with_workers_gives_every_window(smoke, start):
    windows = demoforge.open(smoke).windows(past=["observations", "images"], image_size=32)
    loader = torch.utils.data.DataLoader(windows, 64, num_workers=2, multiprocessing_context=start)
    expected = windows.gather(range(len(windows)))
    for name, values in expected.items():
        assert np.array_equal(torch.cat([batch[name] for batch in loader]), values)


def test_the_wheel_needs_nothing_of_the_system():
    package = Path(demoforge.__path__[0])
    assert "Open Font License" in (package / "fonts/LICENSE").read_text().replace(
        "OPEN FONT LICENSE", "Open Font License"
    )
    (module,) = package.parent.glob("_demoforge*.so")
    needed = subprocess.check_output(["ldd", module], text=True).splitlines()
    outside = {
        line.split(".so")[0].strip()
        for line in needed
        if "=>" in line and "demoforge.libs" not in line
    }
    assert outside <= {"libc", "libm", "libstdc++", "libgcc_s", "libz", "libresolv", "libpthread"}

    bare = {"PATH": os.devnull, "XDG_DATA_DIRS": "/absent", "HOME": "/absent"}
    subprocess.run([BIN / "demoforge", "generate", "push-smoke", "-o", "out"], env=bare, check=True)
    train = [BIN / "demoforge", "train", "push-quick", "--data", "out", "-o", "run"]
    refused = subprocess.run(train, env=bare, capture_output=True, text=True)
    assert refused.returncode == 2 and "make install" in refused.stderr
