import os
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest
import ray
import releases
from ray.cluster_utils import Cluster
from tool import ROOT, TOOL, generate, snapshot

from demoforge import InputError, cluster

SETTINGS = {"push.glyphs": "A-F", "push.episodes_per_goal": 20, "output.episodes_per_shard": 10}


@pytest.fixture
def two_nodes():
    node = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 80 * 2**20}
    nodes = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
    nodes.add_node(**node)
    ray.init(nodes.address, _node_ip_address="127.0.0.1")
    yield
    ray.shutdown()
    nodes.shutdown()


def kill_the_writer_of(folder, killed):
    """Once it has finished a shard. The kernel's table of locks names it."""
    while not list(folder.glob("data/*.tar")):
        time.sleep(0.005)
    inode = f":{folder.stat().st_ino} "
    (line,) = (line for line in Path("/proc/locks").read_text().splitlines() if inode in line)
    os.kill(int(line.split()[4]), signal.SIGKILL)
    killed.append(not (folder / "manifest.json").exists())


def test_a_cluster_that_loses_a_worker_gives_the_bytes_of_one_machine(two_nodes):
    killed = []
    part = Path("spread.parts-3/1").absolute()
    threading.Thread(target=kill_the_writer_of, args=(part, killed), daemon=True).start()
    cluster.generate("push-smoke", "spread", SETTINGS, parts=3)
    generate("single", *(f"{key}={value}" for key, value in SETTINGS.items()))
    assert killed == [True] and len(ray.nodes()) == 2
    assert snapshot("spread") == snapshot("single") and not part.parent.exists()

    count = len(releases.rows("spread"))
    key = releases.forge("spread", 15, lambda arrays, row: arrays["images"][3].fill(0))
    report = cluster.audit("spread", parts=3)
    assert (report["episodes"], [fault["key"] for fault in report["failed"]]) == (count, [key])
    assert all(0 < own["episodes"] < count for own in report["parts"])
    with pytest.raises(InputError, match="push.glyph"):
        cluster.generate("push-smoke", "bad", {"push.glyph": "T"}, parts=2)


def test_the_slurm_script_gives_the_same_bytes(smoke):
    script = [ROOT / "packaging/generate.sbatch", "2", "push-smoke", "my data"]
    environment = os.environ | {"PATH": f"{TOOL.parent}:{os.environ['PATH']}"}
    subprocess.run(script, env=environment | {"SLURM_ARRAY_TASK_ID": "1"}, check=True)
    assert subprocess.run(script, env=environment).returncode != 0  # a part is missing
    subprocess.run(script, env=environment | {"SLURM_ARRAY_TASK_ID": "0"}, check=True)
    subprocess.run(script, env=environment, check=True)
    assert snapshot("my data") == snapshot(smoke)
