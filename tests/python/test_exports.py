import io
import json
import resource
from pathlib import Path

import h5py
import minari
import mlcroissant
import numpy as np
import pyarrow.parquet as pq
import pytest
import releases
import yaml
import zarr
from exports import assert_replays
from PIL import Image
from tool import generate, refusal, run

import demoforge
from demoforge import lerobot_writer


def test_zarr(smoke):
    run("export", smoke, "--to", "zarr", "-o", "out")
    root = zarr.open("out/replay.zarr", "r")
    ends = root["meta/episode_ends"][:]
    assert all(len(array) == ends[-1] for array in root["data"].values())
    assert root["data/state"].shape[1] == 2
    for number, (first, end) in enumerate(zip([0, *ends], ends, strict=False)):
        action, img, state = (root["data"][key][first:end] for key in ("action", "img", "state"))
        assert_replays("out", number, action, img, state)

    run("export", smoke, "--to", "zarr", "-o", "state", "--inputs", "state")
    data = zarr.open("state/replay.zarr", "r")["data"]
    stored = releases.episode(smoke, releases.rows(smoke)[0])["observations"]
    assert np.array_equal(data["state"][: len(stored)], stored) and "img" not in data
    reach = np.linalg.norm(data["keypoint"][:] - data["state"][:, 2:4][:, None], axis=2)
    assert reach.shape[1] == 9 and np.ptp(reach[: len(stored)], axis=0).max() < 1e-3  # rigid


def test_robomimics_layout(smoke):
    run("export", smoke, "--to", "robomimic", "-o", "out")
    with h5py.File("out/demos.hdf5") as file:
        data = file["data"]
        assert json.loads(data.attrs["env_args"])["type"] == 2
        assert data.attrs["total"] == sum(demo.attrs["num_samples"] for demo in data.values())
        assert {name.decode() for mask in file["mask"].values() for name in mask} == set(data)
        demo = data["demo_11"]
        assert set(demo["obs"]) == {"agent_pos", "pixels"} and np.abs(demo["actions"]).max() <= 1
        last = assert_replays("out", 11, demo["actions"][:] * 292 + 320, demo["obs/pixels"])
        assert np.array_equal(last["pixels"], demo["next_obs/pixels"][-1])


@pytest.mark.parametrize("inputs", ["image", "state"])
def test_minari(smoke, inputs, monkeypatch):
    run("export", smoke, "--to", "minari", "-o", "root/push-v0", "--inputs", inputs)
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(Path("root").absolute()))
    dataset = minari.load_dataset("push-v0")
    assert dataset.recover_environment().observation_space == dataset.observation_space
    assert ("object_pose" in dataset.observation_space.keys()) == (inputs == "state")  # noqa: SIM118
    episode = dataset[4]
    seen = episode.observations
    last = assert_replays("root/push-v0", 4, episode.actions, seen.get("pixels"), seen["agent_pos"])
    assert np.array_equal(last["agent_pos"], seen["agent_pos"][-1]) and episode.terminations[-1]


def test_lerobots_layout(smoke):
    assert "Python package" in refusal("export", smoke, "--to", "lerobot", "-o", "out")
    demoforge.export(smoke, "out", "lerobot")
    info = json.loads(Path("out/meta/info.json").read_text())
    table = pq.read_table("out/data/chunk-000/file-000.parquet")
    assert set(table.column_names) == set(info["features"])
    inputs = {name for name in table.column_names if name.startswith("observation")}
    assert inputs == {"observation.image", "observation.state"}
    episode = pq.read_table("out/meta/episodes").to_pylist()[7]
    rows = table.slice(episode["dataset_from_index"], episode["length"])
    assert_replays("out", 7, rows["action"].to_pylist())

    frames = np.concatenate([episode["images"] for episode in demoforge.open(smoke)]) / 255
    statistics = json.loads(Path("out/meta/stats.json").read_text())["observation.image"]
    assert np.allclose(np.ravel(statistics["std"]), frames.std(axis=(0, 1, 2)))
    actions = np.array(table["action"].to_pylist())
    statistics = json.loads(Path("out/meta/stats.json").read_text())["action"]
    assert np.allclose(statistics["q90"], np.quantile(actions, 0.9, axis=0))
    assert np.allclose(statistics["std"], actions.std(axis=0))


def test_lerobot_episodes_are_found_across_row_groups_and_files(smoke, monkeypatch):
    monkeypatch.setattr(lerobot_writer, "_ROW_GROUP_BYTES", 200_000)
    monkeypatch.setattr(lerobot_writer, "_FILE_BYTES", 300_000)
    demoforge.export(smoke, "out", "lerobot", workers=4)
    episodes = pq.read_table("out/meta/episodes").to_pylist()
    assert episodes[-1]["data/file_index"] > 0
    for episode, stored in zip(episodes, demoforge.open(smoke), strict=True):
        path = f"out/data/chunk-000/file-{episode['data/file_index']:03d}.parquet"
        rows = pq.read_table(path, filters=[("episode_index", "=", episode["episode_index"])])
        steps = np.arange(len(stored["actions"]))
        assert np.array_equal(rows["frame_index"], steps)
        assert np.array_equal(rows["index"], episode["dataset_from_index"] + steps)
        files = (io.BytesIO(image["bytes"]) for image in rows["observation.image"].to_pylist())
        assert np.array_equal([np.asarray(Image.open(file)) for file in files], stored["images"])


@pytest.mark.parametrize("form", ["robomimic", "minari"])
def test_one_environment_is_not_named_for_two_worlds(smoke, form):
    generate("heavy", "push.glyphs=T", "push.physics.glyph_mass=6")
    run("merge", smoke, "heavy", "-o", "both")
    assert "physics.glyph_mass" in refusal("export", "both", "--to", form, "-o", "out")
    assert not Path("out").exists()


@pytest.mark.parametrize(("date", "published"), [("2026-03-04",) * 2, ("04/03/2026", None)])
def test_croissant_gets_only_a_date_that_is_plain(date, published):
    generate("in", f"release.date={date}", "push.glyphs=T")
    run("export", "in", "--to", "huggingface", "-o", "out")
    assert json.loads(Path("out/croissant.json").read_text()).get("datePublished") == published


def test_recovery_data_keeps_its_labels():
    generate("noisy", "push.action_noise_px=5", "push.glyphs=T")
    run("export", "noisy", "--to", "zarr", "-o", "out")
    labels = np.concatenate([episode["labels"] for episode in demoforge.open("noisy")])
    assert np.array_equal(zarr.open("out/replay.zarr", "r")["data/label"], labels)


@pytest.mark.parametrize("form", ["huggingface", "zarr"])
def test_the_card_and_its_croissant(form):
    name = 'a: "b"\n---\n<script>'
    generate("in", f"release.name={name}", "release.licence=CC-BY-4.0", "push.glyphs=T")
    run("export", "in", "--to", form, "-o", "out")
    _, header, body = Path("out/README.md").read_text().split("---\n", 2)
    card = yaml.safe_load(header)
    assert (card["pretty_name"], card["license"]) == (name, "cc-by-4.0") and "<script>" not in body
    assert list(Path("out").glob(card["configs"][0]["data_files"]))
    records = mlcroissant.Dataset("out/croissant.json").records("episodes")
    found = [(record["episodes/key"].decode(), record["episodes/steps"]) for record in records]
    assert found == [(row["key"], row["steps"]) for row in releases.rows("in")]
    if form == "huggingface":
        Path("out/release/.gitattributes").touch()  # as the Hub adds
        assert run("audit", "out/release")["ok"]


@pytest.mark.parametrize("form", ["zarr", "robomimic", "minari"])
def test_a_failed_export_leaves_nothing(smoke, form):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    run("export", smoke, "--to", form, "-o", "out", status=1, preexec_fn=full_disk)
    assert not list(Path().iterdir())


def test_an_export_overwrites_nothing(copy):
    Path("mine").mkdir()
    Path("mine/notes").touch()
    assert "holds something else" in refusal("export", copy, "--to", "zarr", "-o", "mine")
    assert "outside the input" in refusal("export", copy, "--to", "zarr", "-o", copy / "zarr")
