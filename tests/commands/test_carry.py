import json
import os
import shutil

import numpy as np
import pytest
import releases
from tool import faults, refusal, run, sets, snapshot

SMALL = sets("carry.spheres=[1,2]", "carry.episodes=2", "output.episodes_per_shard=1")
TINY_TEACHER = sets("ppo.reduced_steps=8192", "ppo.mujoco_steps=0", "ppo.epochs=1")


@pytest.fixture(scope="module")
def carried(tmp_path_factory):
    folder = tmp_path_factory.mktemp("carry") / "release"
    run("generate", "carry-smoke", "-o", folder, *SMALL)
    return folder


def test_a_release_replays_exactly_and_its_parts_merge_to_it(carried):
    report = run("audit", carried)
    assert (report["replayed"], report["max_state_error"]) == (4, 0)
    for part in range(2):
        run("generate", "carry-smoke", "-o", part, *SMALL, "--part", f"{part}/2")
    run("merge", 0, 1, "-o", "merged")
    assert snapshot("merged") == snapshot(carried)
    assert run("reproduce", carried)["ok"]


def test_lit_cells_lie_under_the_spheres(carried):
    arrays = releases.episode(carried, releases.rows(carried)[-1])
    steps, rows, columns = np.nonzero(arrays["contact_maps"])
    centres = (np.stack([rows, columns], axis=1) + 0.5) * 0.0225 - 0.18
    offsets = np.abs(arrays["spheres"][steps, :, :2] - centres[:, None]).max(axis=2).min(axis=1)
    assert len(steps) > 1950 and offsets.max() < 0.0225 / 2 + 0.003


def nudge(name, index):
    def change(arrays, row):
        arrays[name][index] += 0.01

    return change


@pytest.mark.parametrize(
    ("change", "check", "detail"),
    [
        (nudge("spheres", (700, 0, 0)), "spheres", "0.01"),
        (nudge("teacher_actions", (5, 1)), "teacher_actions", "0.01"),
        (nudge("actions", (900, 0)), "proprioception", "differs"),
        (lambda a, row: a["actions"].fill(np.nan), "actions", "outside"),
        (lambda a, row: releases.set_metadata(a, yaw_error=0.0), "metadata", "yaw_error"),
        (lambda a, row: releases.set_metadata(a, engine="MuJoCo 3.1"), "engine", "MuJoCo 3.1"),
    ],
)
def test_audit_names_a_forgery(carried, change, check, detail):
    run("select", carried, "-o", "copy", "--count", 1)
    key = releases.forge("copy", 0, change, motion=("spheres", "actions"))
    report = run("audit", "copy", status=1)
    assert (key, check) in faults(report)
    assert detail in next(fault["detail"] for fault in report["failed"] if fault["check"] == check)


def test_an_easier_robot_is_refused(carried):
    shutil.copytree(carried, "copy")
    with open("copy/models/robot-1.xml", "r+") as model:
        text = model.read().replace("0.0006", "0.0030")
        model.seek(0)
        model.write(text)
    releases.mend_files("copy")
    assert {check for _, check in faults(run("audit", "copy", status=1))} == {"model"}


def test_select_and_view(carried, open_page):
    assert run("select", carried, "-o", "two", "--where", "spheres=2")["episodes"] == 2
    assert [path for path in snapshot("two") if "models" in path] == ["models/robot-2.xml"]
    assert "no column" in refusal("select", carried, "-o", "none", "--where", "tier=low")
    run("view", "two", "-o", "report.html")
    page = open_page("report.html")
    row = releases.rows("two")[0]
    page.get_by_role("button", name=row["key"]).click()
    page.locator("#scrub").fill("500")
    arrays = releases.episode("two", row)
    assert f"speed {arrays['proprioception'][500, 0]:.1f}"[:-1] in page.inner_text("#readout")
    x, y = (np.argwhere(arrays["contact_maps"][500])[0] + 0.5) * 22.5 - 180
    pixel = "([x, y]) => byId('arena').getContext('2d').getImageData(x, y, 1, 1).data[0]"
    assert page.evaluate(pixel, [320 - 1.5 * y, 320 - 1.5 * x]) < 130  # teal, not white


def test_a_teacher_learns_on_the_reduced_model_what_holds_in_mujoco():
    steps = sets("ppo.reduced_steps=700000", "ppo.mujoco_steps=1", "train.final_rate_share=0.2")
    assert run("train", "carry-teacher", "-o", "teacher", *steps)["spheres"] >= 2
    scores = run("eval", "teacher", *sets("spheres=1", "trials=6", "seed=1000"))
    assert scores["successes"] >= 5 and scores["baselines"]["level"]["successes"] == 0


def test_a_student_is_distilled_through_audited_rounds(carried):
    options = sets("dagger.teacher=hand", "dagger.rounds=2", "dagger.episodes=2")
    options += sets("dagger.updates_per_round=150", "train.batch=64", "train.warmup_updates=10")
    report = run("train", "carry-student", "--data", carried, "-o", "student", *options)
    with open("student/metrics.jsonl") as lines:
        losses = [json.loads(line)["loss"] for line in lines]
    assert min(losses[50:75]) < losses[0] / 4
    assert run("audit", "student/rounds/2")["max_state_error"] == 0
    last = releases.episode("student/rounds/2", releases.rows("student/rounds/2")[0])
    assert not np.array_equal(last["actions"], last["teacher_actions"])
    assert run("eval", "student", *sets("trials=1", "baselines=false"))["tasks"] == 1

    shutil.copytree("student", "again")
    shutil.rmtree("again/rounds/2")
    for name in ("checkpoint", "weights"):
        os.remove(f"again/{name}.safetensors")
    again = run("train", "carry-student", "--data", carried, "-o", "again", *options)
    assert again["weights_sha256"] == report["weights_sha256"]
    assert "cannot teach" in refusal(
        "generate", "carry-v1", "-o", "x", *sets("carry.teacher=student")
    )


def test_wrong_checkpoints_and_counts_are_named(carried, smoke):
    run("train", "carry-teacher", "-o", "teacher", *TINY_TEACHER)
    generate = ("generate", "carry-v1", "-o", "out")
    assert "up to 1 sphere(s)" in refusal(*generate, *sets("carry.teacher=teacher"))
    assert "carry.spheres" in refusal(*generate, *sets("carry.spheres=6"))
    assert "not a training run" in refusal(*generate, *sets(f"carry.teacher={carried}"))
    assert "of the task carry" in refusal(
        "generate", "push-dagger", "-o", "out", *sets("push.policy=teacher")
    )
    student = ("train", "carry-student", "-o", "student", *sets("dagger.teacher=teacher"))
    assert 'its teacher is "hand"' in refusal(*student, "--data", carried)
    assert "of the task push" in refusal(*student, "--data", smoke)
    run(
        *generate, *sets("carry.teacher=teacher", "carry.spheres=1", "carry.episodes=1", "keep=all")
    )
    assert run("audit", "out")["skipped"][0]["check"] == "teacher_actions"


def test_the_ablation_covers_every_cell(open_page):
    cells = run(
        "ablate", "-o", "out", "--seeds", 1, "--other-seeds", 1, "--trials", 1, *TINY_TEACHER
    )
    assert len(cells["cells"]) == 10 and cells["cells"]["hcds-shuffled"]["shuffled"]["tasks"] == 1
    assert open_page("out/report.html").locator("polyline").count() == 4 + 8
