import random
import shutil

import numpy as np
import pytest
import releases
from tool import faults, generate, run


def test_a_sound_release_passes_with_its_statistics(smoke):
    report = run("audit", smoke)
    lengths = sorted(row["steps"] for row in releases.rows(smoke))
    assert (report["episodes"], report["failed"], report["max_state_error"]) == (12, [], 0)
    assert report["measures"]["steps"]["p50"] == lengths[5]
    assert {"longest_idle_run", "largest_action_jump_px"} < report["measures"].keys()
    assert run("audit", smoke, "--sample", 5)["replayed"] == 5


def test_a_flipped_byte_in_any_file_is_named(copy):
    chance = random.Random(1)
    for path in sorted(path for path in copy.rglob("*") if path.is_file()):
        whole = path.read_bytes()
        for position in [0, len(whole) - 1, *chance.sample(range(len(whole)), 4)]:
            changed = bytearray(whole)
            changed[position] ^= 1 << chance.randrange(8)
            path.write_bytes(changed)
            for check in ("verify", "audit"):
                assert path.name in str(run(check, copy, status=1)["failed"]), position
        path.write_bytes(whole)


def test_missing_stray_and_truncated_shards_do_not_stop_the_rest(copy):
    first, second, third = sorted(copy.glob("data/*"))
    shutil.move(first, copy / "data/extra.tar")
    second.write_bytes(second.read_bytes()[:-20_000])
    assert faults(run("verify", copy, status=1)) == {
        (f"data/{first.name}", "missing"),
        (f"data/{second.name}", "size"),
        ("data/extra.tar", "stray"),
    }
    assert run("audit", copy, status=1)["replayed"] == 3 + 4


def change_action(arrays, row):
    arrays["actions"][10] = arrays["observations"][10, :2]


def change_reward(arrays, row):
    arrays["rewards"][10] += 0.001


def change_flag(arrays, row):
    arrays["truncated"][10] = True


def change_frame(arrays, row):
    arrays["images"][10] = arrays["images"][11]


def shift_actions(arrays, row):
    arrays["actions"] = np.roll(arrays["actions"], 1, axis=0)


def shift_observations(arrays, row):
    arrays["observations"] = arrays["next_observations"]


def drop_last_step(arrays, row):
    arrays.update({name: array[:-1] for name, array in arrays.items() if name != "metadata"})
    row["steps"] -= 1


def drop_frames(arrays, row):
    del arrays["images"]


def change_row(arrays, row):
    row["letter"] = "Z"


def test_the_forger_itself_leaves_no_trace(copy):
    releases.forge(copy, 5, lambda arrays, row: None)
    assert run("audit", copy)["replayed"] == 12


@pytest.mark.parametrize(
    ("change", "check", "step"),
    [
        (change_action, "state", 10),
        (change_reward, "reward", 10),
        (change_flag, "flags", 10),
        (change_frame, "frames", 10),
        (shift_actions, "state", 0),
        (shift_observations, "state", 0),
        (drop_frames, "rules", None),
        (change_row, "index", None),
    ],
)
def test_a_forgery_with_mended_hashes_is_named(copy, change, check, step):
    key = releases.forge(copy, 5, change)
    assert run("verify", copy)["ok"]
    failed = run("audit", copy, status=1)["failed"]
    assert {fault["key"] for fault in failed} == {key}
    assert (check, step) in {(fault["check"], fault.get("step")) for fault in failed}


def test_a_missing_last_step_is_named(copy):
    key = releases.forge(copy, 5, drop_last_step)
    assert (key, "success") in faults(run("audit", copy, status=1))


def test_swapped_bodies_are_named(copy):
    first, second, _ = sorted(copy.glob("bodies/*"))
    other = f"bodies/{second.name}"

    def point_elsewhere(arrays, row):
        releases.set_metadata(arrays, body=other)
        row["body"] = other

    key = releases.forge(copy, 0, point_elsewhere)
    assert (key, "body") in faults(run("audit", copy, status=1))

    second.write_bytes(first.read_bytes())
    releases.mend_files(copy)
    keys = {row["key"] for row in releases.rows(copy) if row["body"] == other}
    assert faults(run("audit", copy, status=1)) == {(key, "body") for key in keys}


def test_a_duplicate_under_another_key_is_named(copy):
    twin = releases.rows(copy)[0]

    def duplicate(arrays, row):
        arrays.update(releases.episode(copy, twin))
        releases.set_metadata(arrays, key=row["key"])
        row.update({name: twin[name] for name in ("steps", "coverage", "goal_degrees")})

    key = releases.forge(copy, 1, duplicate)
    assert faults(run("audit", copy, status=1)) == {(key, "duplicate")}


def test_an_episode_hidden_from_the_index_is_named(copy):
    hidden, *others = releases.rows(copy)
    releases.mend_files(copy, others)
    assert faults(run("audit", copy, status=1)) == {(hidden["member"], "stray")}


def test_wrong_totals_are_named(copy):
    manifest = releases.manifest(copy)
    manifest["totals"]["steps"] += 1
    releases.write_manifest(copy, manifest)
    assert faults(run("audit", copy, status=1)) == {("manifest.json", "totals")}


def test_another_engine_gives_findings_not_faults(smoke):
    found = run("audit", smoke, "--engine", "box2d")["on_other_engine"]
    assert 0 < found["open_loop_drift_px"]["p50"] < 5
    assert found["closed_loop_success"]["mean"] == 1

    generate("box2d", "push.engine=box2d")
    report = run("audit", "box2d", "--engine", "box2d")
    assert report["max_state_error"] == 0
    assert report["on_other_engine"]["open_loop_success"]["mean"] == 1
