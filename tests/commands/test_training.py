import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import releases
from safetensors.numpy import load_file
from tool import ROOT, command, generate, refusal, run, sets, snapshot

SMALL = "model.width=32", "model.blocks=1", "train.batch=32", "train.updates=40", "curve.every=0"


def training(data, folder, *settings, recipe="push-quick"):
    return "train", recipe, "--data", data, "-o", folder, *sets(*SMALL, *settings)


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """A policy for the letter T, trained just long enough to solve some tasks."""
    folder = tmp_path_factory.mktemp("learned")
    generate(folder / "data", "push.glyphs=T", "push.episodes_per_goal=150", "output.image_size=0")
    settings = "model.width=96", "model.blocks=2", "train.batch=256", "train.updates=4000"
    curves = "train.warmup_updates=100", "curve.every=2000", "curve.max_steps=200"
    run(*training(folder / "data", folder / "run", *settings, *curves))
    return folder / "run"


def test_a_policy_learns_and_its_rollouts_are_a_release(learned, open_page):
    fresh = sets("seed=3", "tasks_per_glyph=20", "max_steps=600")
    scores = run("eval", learned, *fresh, *sets("rollouts=rollouts"))
    assert scores["tasks"] == 20 and scores["successes"] >= 10
    assert scores["interval"][0] < scores["successes"] / 20 <= scores["interval"][1]
    assert scores["letters"]["T"]["successes"] == scores["successes"]
    assert run("eval", learned, *fresh, "--workers", 1) == scores
    assert sum(row["success"] for row in releases.rows("rollouts")) == scores["successes"]
    assert run("audit", "rollouts")["replayed"] == 20
    assert run("view", "rollouts", "-o", "rollouts.html")["episodes"] == 20

    captions = open_page(learned / "report.html").locator("figcaption").all_inner_texts()
    assert captions == ["loss", "train success", "validation success"]


def test_the_fixed_tasks_are_the_hashed_file(smoke):
    run(*training(smoke, "any", recipe="push-any"))
    scores = run("eval", "any", *sets("max_steps=1"))
    recorded = (ROOT / "manifests/push-test-tasks.sha256").read_text().split()[0]
    assert (scores["tasks"], scores["successes"], scores["tasks_sha256"]) == (520, 0, recorded)
    assert releases.sha256((ROOT / "manifests/push-test-tasks.json").read_bytes()) == recorded
    unseen = sets("max_steps=1", "font=dejavu-serif-bold", "glyphs=0-9", "save_tasks=mine.json")
    drawn = run("eval", "any", *unseen)
    again = run("eval", "any", *sets("max_steps=1", "tasks=mine.json"))
    assert (again["tasks"], again["tasks_sha256"]) == (100, drawn["tasks_sha256"])


def test_a_release_gives_its_starts_as_tasks(learned, smoke):
    run("eval", learned, *sets(f"tasks={smoke}", "glyphs=T", "max_steps=2", "rollouts=out"))

    def starts(folder):
        rows = (row for row in releases.rows(folder) if row["letter"] == "T")
        return [releases.episode(folder, row)["observations"][0].tolist() for row in rows]

    assert len(starts("out")) == 4 and starts("out") == starts(smoke)
    assert "never saw 'B'" in refusal("eval", learned, *sets(f"tasks={smoke}"))
    generate("heavy", "push.glyphs=T", "push.physics.glyph_mass=6")
    assert "glyph_mass" in refusal("eval", learned, *sets("tasks=heavy"))
    before = snapshot("out")
    assert "holds other episodes" in refusal("eval", learned, *sets("rollouts=out"))
    assert snapshot("out") == before


def test_a_recipe_saved_on_windows_gives_the_same_run(smoke):
    text = (ROOT / "pipelines/recipes/push-quick.toml").read_text().replace("[train]", "\n[TRAIN]")
    Path("ma recette é.toml").write_text(text, "utf-8-sig", newline="\r\n")
    saved = run(*training(smoke, "a", recipe="ma recette é.toml"))
    assert saved["weights_sha256"] == run(*training(smoke, "b"))["weights_sha256"]


def test_a_short_horizon_gets_a_warning(learned):
    done = subprocess.run(command("eval", learned, *sets("max_steps=9")), capture_output=True)
    assert b"95th percentile" in done.stderr


def test_recovery_data_is_labelled_passes_and_trains(learned):
    small = "push.glyphs=T", "push.goal_angles=2", "push.episodes_per_goal=2"
    run("generate", "push-noisy", "-o", "noisy", *sets(*small))
    run("generate", "push-dagger", "-o", "dagger", *sets(*small, f"push.policy={learned}"))
    for folder in ("noisy", "dagger"):
        assert run("audit", folder)["replayed"] == 4
        arrays = releases.episode(folder, releases.rows(folder)[0])
        assert np.abs(arrays["labels"] - arrays["actions"]).mean() > 0.5
    weights = run("eval", learned, *sets("max_steps=1"))["weights_sha256"]
    assert releases.manifest("dagger")["pipeline"]["push"]["policy"] == f"sha256:{weights}"
    assert "audit it" in refusal("reproduce", "dagger")

    settings = "model.width=96", "model.blocks=2", f"train.init={learned}"
    run(*training("noisy", "next", *settings), "--data", "dagger")
    assert len(json.loads(Path("next/run.json").read_text())["data"]) == 2
    assert run("eval", "next", *sets("seed=3", "max_steps=600"))["successes"] > 0


def test_weights_do_not_depend_on_the_container(smoke):
    generate("h5", "output.format=hdf5", "output.compression=zstd")
    summary = run(*training(smoke, "a"))
    assert run(*training("h5", "b"))["weights_sha256"] == summary["weights_sha256"]
    tensors = load_file("a/weights.safetensors")
    assert sum(tensor.size for tensor in tensors.values()) == summary["parameters"]


def test_a_killed_run_resumes_to_the_same_weights(smoke):
    settings = "train.updates=1500", "train.checkpoint_every=100"
    process = subprocess.Popen(command(*training(smoke, "killed", *settings)))
    while not Path("killed/checkpoint.safetensors").exists() and process.poll() is None:
        time.sleep(0.005)
    process.kill()
    process.wait()
    assert "not finished" in refusal("eval", "killed")

    for folder in ("killed", "unbroken"):
        run(*training(smoke, folder, *settings))
    killed, unbroken = snapshot("killed"), snapshot("unbroken")
    assert killed["weights.safetensors"] == unbroken["weights.safetensors"]
    assert killed["metrics.jsonl"].count(b"\n") == unbroken["metrics.jsonl"].count(b"\n")


def test_a_changed_recipe_or_wrong_data_is_refused(smoke, copy):
    run(*training(smoke, "run"))
    before = snapshot("run")
    generate("other", "seed=9")
    generate("heavy", "push.physics.glyph_mass=6")
    assert "train.batch (32, now 16)" in refusal(*training(smoke, "run", "train.batch=16"))
    assert "other data" in refusal(*training("other", "run"))
    assert snapshot("run") == before
    assert "glyph_mass" in refusal(*training(smoke, "mixed"), "--data", "heavy")
    assert "something else" in refusal(*training(smoke, copy))
    assert "train.updates" in refusal(*training(smoke, "typo", "train.update=1"))
    assert "never saw 'Z'" in refusal("eval", "run", *sets("glyphs=Z"))
    next(copy.glob("data/*")).write_bytes(b"")
    assert "truncated" in run(*training(copy, "damaged"), status=1)["error"]


def test_a_loss_that_is_not_finite_keeps_the_last_checkpoint(smoke):
    settings = "train.learning_rate=1e9", "train.checkpoint_every=1", "train.weight_decay=1"
    assert "not finite" in run(*training(smoke, "run", *settings), status=1)["error"]
    assert np.isfinite(load_file("run/checkpoint.safetensors")["weights"]).all()
    assert not Path("run/weights.safetensors").exists()
