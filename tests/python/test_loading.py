import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import releases
from tool import snapshot

import demoforge


def test_episodes_equal_numpys_own_reading(smoke):
    release = demoforge.open(smoke)
    assert release.rows == releases.rows(smoke)
    expected = releases.episode(smoke, release.rows[-1])
    assert release[-1].metadata == releases.metadata(expected)
    for name, array in release[-1].arrays.items():
        assert array.dtype == expected[name].dtype and np.array_equal(array, expected[name])
    with pytest.raises(IndexError):
        release[12]


def test_windows_equal_plain_slicing_and_leave_no_cache(smoke):
    before = snapshot(smoke)
    release = demoforge.open(smoke)
    windows = pickle.loads(pickle.dumps(release.windows(3, 5, past=["observations", "images"])))
    steps = release.rows[0]["steps"]
    assert len(windows) == release.manifest["totals"]["steps"]
    for index in (0, 1, 30, steps - 2, steps, len(windows) - 1):
        number, step = windows.locate(index)
        episode, window = release[number], windows[index]
        last = len(episode["actions"]) - 1
        past, future = np.arange(step - 2, step + 1).clip(0), np.arange(step, step + 5)
        assert np.array_equal(window["images"], episode["images"][past])
        assert np.array_equal(window["observations"], episode["observations"][past])
        assert np.array_equal(window["actions"], episode["actions"][future.clip(max=last)])
        assert np.array_equal(window["is_padding"], future > last)
    assert snapshot(smoke) == before and not list(Path().iterdir())


def test_batches_hold_every_window_once(smoke):
    windows = demoforge.open(smoke).windows(1, 1)
    shuffled = np.concatenate([batch["observations"][:, 0] for batch in windows.batches(100, 4)])
    ordered = windows.gather(range(len(windows)))["observations"][:, 0]
    assert not np.array_equal(shuffled, ordered)
    assert sorted(shuffled.tolist()) == sorted(ordered.tolist())


def test_a_union_with_recovery_data_teaches_the_planners_actions(smoke):
    demoforge.generate("push-smoke", "noisy", {"push.action_noise_px": 5, "seed": 1})
    demoforge.merge([smoke, "noisy"], "both")
    release = demoforge.open("both")
    expected = [episode.arrays.get("labels", episode["actions"]) for episode in release]
    windows = release.windows(horizon=1)
    assert np.array_equal(windows.gather(range(len(windows)))["labels"][:, 0], np.vstack(expected))


def test_faults_raise(copy):
    release = demoforge.open(copy)
    with pytest.raises(ValueError, match="no such array"):
        release.windows(past=["observation"])
    with pytest.raises(IndexError):
        release.windows().gather([-1])
    with pytest.raises(demoforge.InputError):
        demoforge.open("absent")
    with open(copy / release.rows[0]["shard"], "r+b") as shard:
        shard.seek(2000)
        shard.write(b"damage")
    with pytest.raises(demoforge.DataError):
        demoforge.open(copy)[0]
    assert not demoforge.verify(copy)["ok"]


def test_commands_give_the_bytes_of_the_program(smoke):
    assert demoforge.generate("push-smoke", "-odd name")["episodes"] == 12
    assert snapshot("-odd name") == snapshot(smoke)
    assert demoforge.run("select", "-odd name", output="rest", count=5, rest=True)["episodes"] == 7
    with pytest.raises(demoforge.InputError, match="push.glyph"):
        demoforge.generate("push-smoke", "out", {"push.glyph": "T"})


def test_ctrl_c_interrupts_a_long_call_and_the_module_goes_on():
    script = """
import demoforge, signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
try:
    demoforge.generate("push-v1", "big", {"push.episodes_per_goal": 1000})
except KeyboardInterrupt:
    print(demoforge.generate("push-smoke", "small")["episodes"])
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as child:
        while not Path("big/.unfinished").exists() and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=120)[0] == b"12\n"
