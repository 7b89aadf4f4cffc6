"""Runs a command under GNU time."""

import os
import subprocess
import time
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
        return f"{self.seconds:.3f} s, {self.cpu_seconds:.2f} CPU s, {self.peak_megabytes:.0f} MB"


def measure(*command: str) -> Measured:
    began = time.monotonic()
    timed = ["/usr/bin/time", "--format=%U %S %M", *command]
    done = subprocess.run(timed, capture_output=True, text=True, check=True)
    user, system, kibibytes = map(float, done.stderr.splitlines()[-1].split())
    return Measured(time.monotonic() - began, user + system, kibibytes * 1024 / 1e6, done.stdout)
