import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import releases
from tool import faults, run

FONT = "--font", "liberation-sans-bold"


def write_like_the_original(source, folder, change=lambda arrays: None):
    """Puts our episodes in the original's layout, so that these tests need no other data."""
    Path(folder, "data").mkdir(parents=True)
    index, shards = [], {}
    for slot, row in enumerate(releases.rows(source)):
        arrays = releases.episode(source, row)
        facts = {key: releases.metadata(arrays)[key] for key in ("letter", "reset_options")}
        arrays |= {"metadata": np.array(json.dumps(facts)), "images": 255 - arrays["images"]}
        change(arrays)
        archive = io.BytesIO()
        np.savez_compressed(archive, **arrays)
        data, name = archive.getvalue(), f"U{ord(row['letter']):04X}"
        stored = {"shard": f"data/{name}.tar", "member": f"{name}/angle000/traj{slot:02}.npz"}
        shards.setdefault(stored["shard"], []).append((stored["member"], data))
        stored |= {"sha256": releases.sha256(data), "bytes": len(data), "slot": slot}
        index.append(facts | stored | {key: row[key] for key in ("steps", "coverage")})
    for shard, members in shards.items():
        releases.write_tar(Path(folder, shard), members)
    Path(folder, "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in index))
    totals = {"episodes": len(index), "steps": sum(row["steps"] for row in index)}
    Path(folder, "statistics.json").write_text(json.dumps(totals))
    names = [*shards, "episodes.jsonl", "statistics.json"]
    lines = (f"{releases.sha256(Path(folder, name).read_bytes())}  {name}\n" for name in names)
    Path(folder, "SHA256SUMS").write_text("".join(lines))


def skipped(report):
    return {skip["check"]: skip["episodes"] for skip in report["skipped"]}


def test_the_originals_release_passes_and_converts_whole(original):
    assert run("verify", original)["episodes"] == 3
    report = run("audit", original, *FONT)
    assert (report["failed"], report["replayed"]) == ([], 2)
    assert skipped(report) == {"frames": 3, "state": 1, "reward": 1, "penetration": 1}

    run("select", original, "-o", "ours")
    assert run("audit", "ours", *FONT)["replayed"] == 2
    for theirs, ours in zip(releases.rows(original), releases.rows("ours"), strict=True):
        before, after = releases.episode(original, theirs), releases.episode("ours", ours)
        assert all(np.array_equal(before[key], after[key]) for key in before.keys() - {"metadata"})


def test_a_flipped_byte_in_the_originals_release_is_named(original):
    shutil.copytree(original, "theirs", copy_function=shutil.copyfile)
    shard = Path("theirs/data/U0054.tar")
    data = bytearray(shard.read_bytes())
    data[5000] ^= 1
    shard.write_bytes(data)
    assert faults(run("verify", "theirs", status=1)) == {("data/U0054.tar", "hash")}


@pytest.mark.parametrize("font", [(), ("--font", "dejavu-serif-bold")])
def test_an_absent_or_different_mesh_is_skipped_not_failed(smoke, font):
    write_like_the_original(smoke, "theirs")
    report = run("audit", "theirs", *font)
    assert (report["replayed"], skipped(report)["state"]) == (0, 12)
    assert run("audit", "theirs", *FONT)["replayed"] == 12


def test_checks_that_need_no_mesh_still_fail(smoke):
    def end_early(arrays):
        arrays["terminated"][3] = True

    write_like_the_original(smoke, "theirs", end_early)
    assert {check for _, check in faults(run("audit", "theirs", status=1))} == {
        "flags",
        "after_end",
    }


@pytest.mark.parametrize("recipe", ["push-quick", "push-image-quick"])
def test_a_converted_release_trains(smoke, recipe):
    write_like_the_original(smoke, "theirs")
    run("select", "theirs", "-o", "ours")
    settings = "--set", "train.updates=3", "--set", "curve.max_steps=2"
    assert run("train", recipe, "--data", "ours", "-o", "run", *settings)["update"] == 3
    assert run("eval", "run", "--set", "max_steps=2")["tasks"] == 30
