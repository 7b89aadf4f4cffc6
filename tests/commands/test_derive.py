from pathlib import Path

import pytest
import releases
from tool import generate, refusal, run, snapshot


def keys(folder):
    return {row["key"] for row in releases.rows(folder)}


@pytest.mark.parametrize("container", ["tar", "hdf5"])
def test_parts_merge_to_one_run_in_any_grouping(container):
    settings = "output.episodes_per_shard=3", f"output.format={container}"
    generate("whole", *settings)
    sizes = [
        generate(f"p{i}", *settings, options=["--part", f"{i}/7"])["episodes"] for i in range(7)
    ]
    assert sizes == [3, 1, 3, 1, 3, 1, 0]

    assert run("merge", "p6", "p1", "p4", "-o", "some")["missing_parts"] == [0, 2, 3, 5]
    assert run("audit", "some")["episodes"] == 4
    assert run("reproduce", "some")["ok"]
    assert run("merge", "p5", "some", "p0", "p3", "p1", "p2", "-o", "all")["missing_parts"] == []
    assert snapshot("all") == snapshot("whole")


def test_parts_of_different_pipelines_are_refused_by_name():
    generate("a", options=["--part", "0/2"])
    generate("b", "seed=5", options=["--part", "1/2"])
    generate("c", options=["--part", "1/3"])
    assert "seed" in refusal("merge", "a", "b", "-o", "out")
    assert "part.count" in refusal("merge", "a", "c", "-o", "out")


def test_a_union_records_its_parents_in_any_order(smoke):
    generate("other", "seed=5", "push.engine=box2d", "output.format=hdf5", "release.licence=MIT")
    assert run("merge", smoke, "other", "-o", "ab")["episodes"] == 24
    run("merge", "other", smoke, "-o", "ba")
    assert snapshot("ab") == snapshot("ba")
    assert run("audit", "ab")["replayed"] == 24
    union = releases.manifest("ab")
    assert {parent["content_sha256"] for parent in union["parents"]} == {
        run("info", folder)["content_sha256"] for folder in (smoke, "other")
    }
    assert union["release"]["licence"] == ""


def test_a_union_holds_shared_episodes_once(smoke):
    generate("more", "push.episodes_per_goal=3")
    assert run("merge", smoke, "more", "-o", "out")["episodes"] == 18
    generate("blind", "output.image_size=0")
    assert "same trajectory" in refusal("merge", smoke, "blind", "-o", "twice")


@pytest.mark.parametrize(
    ("choice", "count"),
    [
        (["--glyphs", "A-Z"], 8),
        (["--goals", "-180"], 6),
        (["--count", 5, "--seed", 3], 5),
        (["--glyphs", "i", "--goals", "0, 90", "--count", 1], 1),
    ],
)
def test_a_split_has_two_sides_that_pass(smoke, choice, count):
    assert run("select", smoke, "-o", "test", *choice)["episodes"] == count
    run("select", smoke, "-o", "train", *choice, "--rest")
    assert keys("train") == keys(smoke) - keys("test")
    for side in ("train", "test"):
        assert run("audit", side)["replayed"] == len(keys(side))
        assert releases.manifest(side)["parents"][0]["name"] == "push-smoke"
        bodies = {f"bodies/{path.name}" for path in Path(side, "bodies").iterdir()}
        assert bodies == {row["body"] for row in releases.rows(side)}


def test_a_change_of_storage_loses_nothing(smoke):
    run("select", smoke, "-o", "h5", "--format", "hdf5", "--compression", "zstd")
    run("select", "h5", "-o", "back", "--format", "tar", "--compression", "deflate")
    assert snapshot("back/data") == snapshot(smoke / "data")


def test_bad_selections_are_refused(copy, smoke):
    assert "no episode" in refusal("select", copy, "-o", "out", "--glyphs", "Z")
    assert "only 12" in refusal("select", copy, "-o", "out", "--count", 13)
    assert "outside" in refusal("select", copy, "-o", copy / "inner")
    assert "another release" in refusal("select", smoke, "-o", copy, "--count", 1)
    assert snapshot(copy) == snapshot(smoke)
    next(copy.glob("data/*")).write_bytes(b"")
    assert "truncated" in run("select", copy, "-o", "out", status=1)["error"]


def test_a_part_without_a_pipeline_is_refused(smoke):
    for name in ("a", "b"):
        run("select", smoke, "-o", name, "--count", 2)
        forged = releases.manifest(name) | {"part": {"count": 2, "indices": [0]}}
        releases.write_manifest(name, forged)
    assert "can be a part" in run("merge", "a", "b", "-o", "out", status=1)["error"]
