"""Times every command and Python entry point, and their floors, for docs/performance.md.

    make test-build
    PYTHONPATH=python:build/python build/venv/bin/python benchmarks/commands.py FOLDER tiny tenfold

The tenfold run takes 35 minutes on two cores, and 25 GB of disk. It needs GNU time and openssl.
"""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from measuring import TOOL, Measured, measure

# The planner was tuned on neither.
UNTUNED = "--set push.font=dejavu-sans-bold --set seed=2027"
SIZES = {
    "tiny": "--set push.glyphs=KRg --set push.goal_angles=2 --set push.episodes_per_goal=2",
    "usual": "",
    "tenfold": "--set push.episodes_per_goal=100",
}
ONE_EPISODE = "--set push.glyphs=g --set push.goal_angles=1 --set push.episodes_per_goal=1"
READ_EPISODES = 2000

READ_WITH_NUMPY = f"""
import glob, io, itertools, tarfile, numpy
shards = map(tarfile.open, sorted(glob.glob("data/data/*")))
files = (shard.extractfile(member).read() for shard in shards for member in shard)
for file in itertools.islice(files, {READ_EPISODES}):
    dict(numpy.load(io.BytesIO(file)))
"""
OPEN = "import demoforge, itertools; data = demoforge.open('data'); "
PYTHON = {
    "floor: import gymnasium": "import gymnasium",
    "import": "import demoforge",
    "floor: json.loads of the index": (
        "import json; list(map(json.loads, open('data/episodes.jsonl')))"
    ),
    "open": OPEN,
    "open, rows": OPEN + "data.rows",
    "floor: numpy.load": READ_WITH_NUMPY,
    "read episodes": OPEN + f"sum(1 for _ in itertools.islice(data, {READ_EPISODES}))",
    "windows": OPEN + "data.windows()",
    "windows, an epoch": OPEN + "sum(1 for _ in data.windows().batches(256))",
    "windows, 200 batches of frames": (
        OPEN + "sum(1 for _ in itertools.islice(data.windows(past=['images']).batches(256), 200))"
    ),
    "verify": "import demoforge; demoforge.verify('data')",
    "Push-v1": "import demoforge, gymnasium as g; g.make('demoforge/Push-v1').reset()",
    "Carry-v1": "import demoforge, gymnasium as g; g.make('demoforge/Carry-v1').reset()",
    "Shelf-v1": "import demoforge, gymnasium as g; g.make('demoforge/Shelf-v1').reset()",
}


def report(label: str, *command: str) -> Measured:
    measured = measure(*command)
    print(f"  {label:<50} {measured}", flush=True)
    return measured


def tool(line: str, program: tuple[str, ...] = (TOOL,)) -> Measured:
    """Whatever it writes as `out` is deleted."""
    measured = report(line.split(" --set")[0], *program, *shlex.split(line), "--json")
    shutil.rmtree("out", ignore_errors=True)
    return measured


def time_making(settings: str) -> None:
    tool(f"generate push-v1 --dry-run {settings}")
    totals = json.loads(tool(f"generate push-v1 -o data {settings}").output)
    print(f"  {totals['episodes']} of {totals['attempts']} accepted, {totals['steps']} steps")
    tool(f"generate push-v1 -o data {settings}")
    sample = f"{UNTUNED} --set push.episodes_per_goal=1 --reference 0"
    figures = json.loads(measure(TOOL, "bench", "push-v1", *sample.split(), "--json").output)
    floors_ms = {"two passes of the engine": figures["floor_cpu_ms"]}
    floors_ms["inflate and deflate"] = sum(
        figures["stage_ms"][stage] for stage in ("compress", "decompress")
    )
    for label, cpu_ms in floors_ms.items():
        cpu_seconds = cpu_ms / figures["mean_steps"] * totals["steps"] / 1000
        print(f"  floor: {label:<44}{cpu_seconds:.2f} CPU s")


def time_checking() -> None:
    shards = sorted(map(str, Path("data/data").iterdir()))
    report("floor: openssl dgst", "openssl", "dgst", "-sha256", *shards)
    measure("openssl", "genpkey", "-algorithm", "ed25519", "-out", "key.pem")
    for line in ("info data", "verify data", "sign data --key key.pem", "audit data"):
        tool(line)
    tool(f"reproduce data --shard {shards[0]}")
    for kind in ("html", "gif", "png"):
        tool(f"view data -o view.{kind}")


def time_copying() -> None:
    report("floor: cp and sync", "sh", "-c", "cp -r data out && sync -f out")
    shutil.rmtree("out")
    tool("select data -o first --glyphs A-M")
    tool("select data -o rest --glyphs A-M --rest")
    tool("merge first rest -o out")
    tool("export data --to huggingface -o out")
    for inputs in ("state", "image"):
        for form in ("zarr", "robomimic", "minari"):
            tool(f"export data --to {form} --inputs {inputs} -o out")
        tool(
            f"export data --to lerobot --inputs {inputs} -o out",
            (sys.executable, "-m", "demoforge"),
        )


def time_learning(tasks_per_glyph: int) -> None:
    for recipe in ("push-quick", "push-any"):
        tool(f"train {recipe} --data data -o {recipe} --set train.updates=1 --set curve.every=0")
    tasks = f"--set seed=7 --set max_steps=100 --set tasks_per_glyph={tasks_per_glyph}"
    scores = json.loads(tool(f"eval push-quick {tasks}").output)
    print(f"  {scores['tasks']} tasks of {scores['steps']:.0f} steps")
    settings = {"seed": 7, "max_steps": 100, "tasks_per_glyph": tasks_per_glyph}
    names = {"font": "dejavu-sans-bold", "glyphs": "".join(scores["letters"])}
    policy = "lambda seen: seen['object_pose'][:2]"
    code = f"import demoforge; demoforge.evaluate({policy}, **{settings}, **{names})"
    report("evaluate", sys.executable, "-c", code)


def time_starting() -> None:
    for font in ("dejavu-sans-bold", "wenquanyi-micro-hei"):
        words = f"generate push-v1 -o out --set push.font={font} {ONE_EPISODE}".split()
        runs = []
        for _ in range(9):
            runs.append(measure(TOOL, *words))
            shutil.rmtree("out")
        print(f"  one episode in {font}, the median: {sorted(runs, key=lambda r: r.seconds)[4]}")
    for line in (
        "glyph g",
        "fonts check",
        "generate carry-smoke -o out",
        "generate shelf-smoke -o out",
    ):
        tool(line)
    report("train --help, which loads libtorch", TOOL, "train", "--help")


def main() -> None:
    os.environ["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path[1:]))
    root = Path(sys.argv[1]).absolute()
    for size in sys.argv[2:]:
        print(size)
        (root / size).mkdir(parents=True)
        os.chdir(root / size)
        if size == "tiny":
            time_starting()
        time_making(f"{UNTUNED} {SIZES[size]}")
        time_checking()
        time_copying()
        time_learning({"tiny": 1, "usual": 10, "tenfold": 100}[size])
        for label, code in PYTHON.items():
            report(label, sys.executable, "-c", code)


if __name__ == "__main__":
    main()
