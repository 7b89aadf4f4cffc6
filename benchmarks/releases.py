"""Measures whole commands on push-v1, for docs/performance.md.

    python3 benchmarks/releases.py SCRATCH_FOLDER [workers] [scaling] [checks] [tenfold] [quality]

With no names it runs them all. It needs GNU time and openssl.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TOOL = os.environ.get("DEMOFORGE", str(Path(__file__).resolve().parents[1] / "build/bin/demoforge"))


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.cpu_seconds:.1f} CPU s, {self.peak_megabytes:.0f} MB"


def measure(*command: str) -> Measured:
    began = time.monotonic()
    timed = ["/usr/bin/time", "--format=%U %S %M", *command]
    done = subprocess.run(timed, capture_output=True, text=True, check=True)
    user, system, kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return Measured(time.monotonic() - began, user + system, kibibytes * 1024 / 1e6, done.stdout)


def generate(folder: str, *settings: str, workers: int = 2) -> Measured:
    shutil.rmtree(folder, ignore_errors=True)
    overrides = [f"--set={setting}" for setting in settings]
    return measure(
        TOOL, "generate", "push-v1", "-o", folder, f"--workers={workers}", "--json", *overrides
    )


def report_workers() -> None:
    checksums = set()
    for workers in (1, 2, 128):
        print(f"generate, {workers} workers: {generate('push-v1', workers=workers)}")
        checksums.add(Path("push-v1/SHA256SUMS").read_text())
    print(f"distinct SHA256SUMS: {len(checksums)}")


def report_scaling() -> None:
    """Short runs take turns, since a shared host's speed drifts within a long one."""
    ratios = []
    for _ in range(9):
        one, two = (generate("scaling", "push.glyphs=Ke", workers=n).seconds for n in (1, 2))
        ratios.append(one / two)
    print(f"speed-up: {statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})")


def report_commands(folder: str) -> None:
    files = [str(path) for path in Path(folder).rglob("*") if path.is_file()]
    for command in ([TOOL, "verify", folder], ["openssl", "dgst", "-sha256", *files]):
        best = min((measure(*command) for _ in range(5)), key=lambda run: run.seconds)
        print(f"{command[1]} {folder}, best of five: {best}")
    print(f"info {folder}: {measure(TOOL, 'info', folder)}")
    print(f"audit {folder}: {measure(TOOL, 'audit', folder)}")
    print(f"view {folder}: {measure(TOOL, 'view', folder, '-o', folder + '.html')}")


def report_checks() -> None:
    measure(TOOL, "generate", "push-v1", "-o", "push-v1")
    report_commands("push-v1")
    print(measure(TOOL, "audit", "push-v1", "--engine=box2d", "--sample=520", "--seed=1").output)


def report_tenfold() -> None:
    print(f"generate tenfold: {generate('tenfold', 'push.episodes_per_goal=100')}")
    report_commands("tenfold")


def report_quality() -> None:
    cases = {
        "goals anywhere": ["push.goal_position=anywhere", "push.goal_rotation=random"],
        "other fonts": [
            'push.font=["dejavu-serif-bold", "cantarell-bold", "wenquanyi-micro-hei"]',
            "push.glyphs=!-@ [-` {-~ А-я U+4E00-U+4EFF",
            "push.episodes_per_goal=1",
        ],
    }
    for name, settings in cases.items():
        totals = json.loads(generate("quality", "seed=5", "output.image_size=0", *settings).output)
        steps = totals["steps"] / totals["episodes"]
        print(f"{name}: {totals['episodes']} of {totals['attempts']} accepted, {steps:.1f} steps")


def main() -> None:
    reports: dict[str, Callable[[], None]] = {
        "workers": report_workers,
        "scaling": report_scaling,
        "checks": report_checks,
        "tenfold": report_tenfold,
        "quality": report_quality,
    }
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    for name in sys.argv[2:] or reports:
        reports[name]()


if __name__ == "__main__":
    main()
