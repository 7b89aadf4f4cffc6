import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
import releases
import shapely
from shapely import affinity
from tool import command, faults, refusal, run, sets, snapshot

SMALL = sets("shelf.store_visibility=true", "output.episodes_per_shard=2")


@pytest.fixture(scope="module")
def shelves(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shelf") / "release"
    run("generate", "shelf-smoke", "-o", folder, *SMALL)
    return folder


def test_a_release_replays_and_its_parts_merge_to_it(shelves):
    report = run("audit", shelves)
    assert (report["replayed"], report["steps"], report["max_state_error"]) == (8, 24, 0)
    for part in range(3):
        run("generate", "shelf-smoke", "-o", part, *SMALL, "--part", f"{part}/3")
    run("merge", 0, 1, 2, "-o", "merged")
    assert snapshot("merged") == snapshot(shelves)
    run("select", shelves, "-o", "high", "--where", "tier=high", "--format", "hdf5")
    assert run("audit", "high")["episodes"] == 4


def test_the_arrays_agree_with_their_documented_meaning(shelves):
    arrays = releases.episode(shelves, releases.rows(shelves)[0])
    layers = np.arange(12)[:, None, None]
    first, end = np.moveaxis(arrays["visibility"][0], 1, 0)[:, :, None]
    seen = (first <= layers) & (layers < end)
    assert np.abs(seen[arrays["views"][0]].mean(axis=0) * 255 - arrays["y_view"][0]).max() <= 0.5

    chosen = arrays["chosen_push"][0]
    assert np.array_equal(arrays["post_objects"][0, chosen], arrays["objects"][1])
    first, end = np.moveaxis(arrays["visibility"][1], 1, 0)[:, :, None]
    change = np.abs(((first <= layers) & (layers < end)).mean(axis=0) - seen.mean(axis=0))
    assert change.sum() == pytest.approx(arrays["push_gain"][0, chosen], rel=1e-5)
    mean_gain = arrays["push_gain"][0][arrays["valid"][0]].mean()
    assert arrays["y_push"][0].sum() / 255 == pytest.approx(mean_gain, rel=0.02)

    x, y = np.meshgrid(np.arange(24) * 25 + 12.5, np.arange(16) * 25 + 12.5, indexing="ij")
    expected = np.zeros((24, 16))
    for kind, width, depth, _, left, inward, yaw in arrays["objects"][0].tolist():
        box = shapely.box(-width / 2, -depth / 2, width / 2, depth / 2)
        outline = shapely.Point(0, 0).buffer(width / 2, 256) if kind in (1, 6, 7) else box
        outline = affinity.translate(affinity.rotate(outline, yaw, (0, 0), True), left, inward)
        expected[shapely.contains_xy(outline, x, y)] = kind
    assert np.array_equal(arrays["classes"][0, 0], expected)


def put(name, index, value):
    def change(arrays, row):
        arrays[name][index] = value

    return change


@pytest.mark.parametrize(
    ("change", "check"),
    [
        (put("y_push", (1, 0, 0, 0), 200), "y_push"),
        (put("y_grasp", (0, 0, 0, 0), 200), "y_grasp"),
        (put("post_objects", (0, 3, 0, 4), 1), "post_objects"),
        (put("depth_images", (2, 0, 30, 30), 1), "depth_images"),
        (put("objects", (0, 0, 1), 0), "bounds"),
        (put("pushes", (0, 0, 2), np.nan), "bounds"),
        (put("views", (0, 0), 98), "bounds"),
    ],
)
def test_audit_names_a_forgery(shelves, change, check):
    shutil.copytree(shelves, "copy")
    key = releases.forge("copy", 0, change, motion=("objects", "pushes"))
    assert faults(run("audit", "copy", status=1)) == {(key, check)}


def test_the_report_draws_the_scene(shelves, open_page):
    run("view", shelves, "-o", "report.html")
    page = open_page("report.html")
    row = releases.rows(shelves)[3]
    page.get_by_role("button", name=row["key"]).click()
    page.locator("#scrub").fill("2")
    arrays = releases.episode(shelves, row)
    assert f"camera {arrays['views'][2, 0]}" in page.inner_text("#readout")
    x, y = np.unravel_index(arrays["y_push"][2].sum(axis=0).argmax(), (24, 16))
    pixel = "([x, y]) => byId('arena').getContext('2d').getImageData(x, y, 1, 1).data[0]"
    assert page.evaluate(pixel, [220 + (x + 0.5) * 200 / 24, 553 - (y + 0.5) * 133 / 16]) == 43


def test_impossible_requests_are_refused(smoke):
    generate = ("generate", "shelf-smoke", "-o", "out")
    assert "shelf.voxel_mm: 2 gives too large a grid" in refusal(
        *generate, *sets("shelf.voxel_mm=2")
    )
    assert "does not divide" in refusal(*generate, *sets("shelf.voxel_mm=30"))
    assert "clearance_mm: no high scene" in refusal(*generate, *sets("shelf.clearance_mm=200"))
    assert "of the task push" in refusal("train", "shelf-quick", "--data", smoke, "-o", "run")
    run(*generate, *sets('shelf.tiers=["extreme"]', "shelf.scenes=1"))
    assert "for testing only" in refusal("train", "shelf-quick", "--data", "out", "-o", "run")


def test_the_networks_learn_and_every_method_explores(shelves, open_page):
    options = sets("updates.belief=150", "updates.estimator=60", "updates.policies=20")
    options += sets("train.batch=8", "train.warmup_updates=10", "train.checkpoint_every=50")
    first = run("train", "shelf-quick", "--data", shelves, "-o", "run", *options)
    assert first["belief"]["loss"] < 0.25 and first["estimator"]["loss"] < 0.3
    again = ("train", "shelf-quick", "--data", shelves, "-o", "killed", *options, "--workers", 1)
    with subprocess.Popen(command(*again)) as child:
        while not Path("killed/belief/checkpoint.safetensors").exists() and child.poll() is None:
            time.sleep(0.01)
        child.kill()
    assert "not finished" in refusal("eval", "killed")
    assert run(*again)["weights_sha256"] == first["weights_sha256"]

    report = run("eval", "run", *sets("scenes=2", "seed=1000", 'suites=["low","unseen"]'))
    methods = report["suites"]["low"]
    assert report["tasks"] == 4 and len(methods) == 6
    assert len({scores["iou_by_action"][0] for scores in methods.values()}) == 1  # the same start
    assert methods["random"]["iou"] > 0.4 and methods["view-only"]["found"] == 0
    assert (methods["view-only"]["pushes"], methods["push-after-6"]["pushes"]) == (0, 3)
    assert open_page(report["plot"]).locator("polyline").count() == 12


def test_three_dimensional_convolutions_train_too(shelves):
    options = sets("updates.belief=2", "updates.estimator=2", "updates.policies=2", "train.batch=2")
    options += sets("model.dimensions=3", "model.belief_size=1", "model.grasp_head=false")
    assert (
        run("train", "shelf-quick", "--data", shelves, "-o", "run", *options)["belief"]["loss"] < 1
    )
