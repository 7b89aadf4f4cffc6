import fcntl
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tool import command, generate, run, sets, snapshot

JOB = "push.glyphs=FLTVi", "push.episodes_per_goal=6", "output.episodes_per_shard=4"
SHARDS = 15


def start(folder, *settings):
    arguments = command("generate", "push-smoke", "-o", folder, *sets(*JOB, *settings))
    return subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def shards_in(folder):
    return {path.name: path.stat().st_ino for path in Path(folder).glob("data/*")}


def stop_midway(folder, how):
    process = start(folder, "push.episodes_per_goal=30")
    while len(shards_in(folder)) < 2 and process.poll() is None:
        time.sleep(0.002)
    process.send_signal(how)
    return process.wait()


@pytest.mark.parametrize("container", ["tar", "hdf5"])
def test_random_kills_make_no_difference(container):
    settings = [f"output.format={container}"]
    began = time.monotonic()
    generate("unbroken", *JOB, *settings)
    duration = time.monotonic() - began
    expected = snapshot("unbroken")

    chance = random.Random(container)
    kills = 0
    while kills < int(os.environ.get("DEMOFORGE_KILLS", 12)) / 2:
        while True:
            before = shards_in("out")
            process = start("out", *settings)
            # Later waits are shorter, so that kills also reach the last moments.
            time.sleep(chance.uniform(0, duration * (1.2 - len(before) / SHARDS)))
            process.kill()
            status = process.wait()
            assert before.items() <= shards_in("out").items(), "a finished shard was made again"
            found = snapshot("out")
            assert all(found[name] == expected[name] for name in found if name[0] != ".")
            assert "manifest.json" not in found or expected.keys() <= found.keys()
            if status == 0:
                break
            assert status == -signal.SIGKILL
            kills += 1
        assert found == expected
        shutil.rmtree("out")


def test_ctrl_c_stops_and_the_same_command_goes_on():
    assert stop_midway("out", signal.SIGINT) == 130
    assert run("verify", "out", status=1)["failed"][0]["key"] == "manifest.json"
    assert 0 < generate("out", *JOB, "push.episodes_per_goal=30")["new_episodes"] < 300
    generate("unbroken", *JOB, "push.episodes_per_goal=30")
    assert snapshot("out") == snapshot("unbroken")


@pytest.mark.parametrize("container", ["tar", "hdf5"])
@pytest.mark.parametrize("room", [500, 9_000, 170_000])
def test_a_failed_write_is_reported_and_resumed(container, room):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    settings = *JOB, f"output.format={container}"
    message = generate("out", *settings, status=1, preexec_fn=limit_file_size)["error"]
    assert "File too large" in message
    generate("out", *settings)
    generate("unbroken", *settings)
    assert snapshot("out") == snapshot("unbroken")


def test_a_second_writer_is_refused():
    Path("out").mkdir()
    folder = os.open("out", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "another process" in generate("out", status=2)["error"]
    os.close(folder)


@pytest.mark.parametrize(
    "change", ["seed=2", "push.physics.damping=0.2", "output.compression=zstd", "push.glyphs=V"]
)
def test_a_change_to_finished_episodes_is_refused_by_name(change):
    stop_midway("out", signal.SIGKILL)
    before = snapshot("out")
    message = generate("out", *JOB, "push.episodes_per_goal=30", change, status=2)["error"]
    assert change.split("=")[0] in message
    assert snapshot("out") == before


def test_a_damaged_shard_is_made_again_but_an_edited_card_is_kept(copy, smoke):
    next(copy.glob("data/*")).write_bytes(b"lost")
    assert generate(copy)["new_episodes"] == 4
    assert snapshot(copy) == snapshot(smoke)
    (copy / "README.md").write_text("mine")
    assert "README.md" in generate(copy, "push.episodes_per_goal=3", status=1)["error"]
    assert (copy / "README.md").read_text() == "mine"
