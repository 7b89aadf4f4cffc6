"""Runs the command as a user does."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOL = Path(os.environ.get("DEMOFORGE", ROOT / "build/bin/demoforge"))


def font_file(name):
    return min(Path("/usr/share/fonts").rglob(name))


def command(*arguments):
    return [str(TOOL), *map(str, arguments), "--json"]


def run(*arguments, status=0, **options):
    done = subprocess.run(command(*arguments), capture_output=True, timeout=600, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def refusal(*arguments):
    return run(*arguments, status=2)["error"]


def sets(*assignments):
    return [part for assignment in assignments for part in ("--set", assignment)]


def generate(folder, *assignments, options=(), **keywords):
    return run("generate", "push-smoke", "-o", folder, *sets(*assignments), *options, **keywords)


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def faults(report):
    return {(fault["key"], fault["check"]) for fault in report["failed"]}
