"""Measures how push-v1 scales, and how good its data is, for docs/performance.md.

    python3 benchmarks/releases.py SCRATCH_FOLDER [workers] [scaling] [engines] [quality]

With no names it runs them all. It needs GNU time.
"""

import json
import os
import shutil
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from measuring import TOOL, Measured, measure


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


def report_engines() -> None:
    measure(TOOL, "generate", "push-v1", "-o", "push-v1")
    print(measure(TOOL, "audit", "push-v1", "--engine=box2d", "--sample=520", "--seed=1").output)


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
        "engines": report_engines,
        "quality": report_quality,
    }
    os.makedirs(sys.argv[1], exist_ok=True)
    os.chdir(sys.argv[1])
    for name in sys.argv[2:] or reports:
        reports[name]()


if __name__ == "__main__":
    main()
