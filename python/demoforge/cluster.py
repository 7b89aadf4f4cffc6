"""Spreads generation or an audit over a Ray cluster whose nodes share a file system.

python -m demoforge.cluster generate push-v1 -o /shared/push-v1 --parts 52
python -m demoforge.cluster audit /shared/push-v1 --parts 52
"""

import argparse
import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import ray

from demoforge import Error, InputError, commands
from demoforge._json import Json, StrPath, assignments

_RETRIES = 5


def _run_there(folder: str, command: str, argument: StrPath, options: Json) -> Json:
    os.chdir(folder)  # where relative paths, and fonts.lock, are found
    return commands.run(command, argument, **options)


def _spread(
    command: str, argument: StrPath, options: list[Json], cpus: int, address: str | None
) -> list[Json]:
    """A part whose worker dies is tried again, and goes on from its finished shards."""
    if not options:
        raise InputError("parts: expected at least 1")
    if not ray.is_initialized():
        ray.init(address)
    task = ray.remote(_run_there).options(num_cpus=cpus, max_retries=_RETRIES)
    pending = [
        task.remote(
            os.getcwd(), command, argument, own | {"part": f"{i}/{len(options)}", "workers": cpus}
        )
        for i, own in enumerate(options)
    ]
    try:
        return list(ray.get(pending))
    finally:
        for part in pending:
            ray.cancel(part)


def generate(
    pipeline: StrPath,
    output: StrPath,
    settings: Json | list[str] | None = None,
    parts: int = 16,
    cpus_per_part: int = 1,
    address: str | None = None,
) -> Json:
    """Gives the bytes that one machine would. The same call resumes."""
    overrides = settings if isinstance(settings, list) else assignments(settings)
    if Path(output, "manifest.json").exists():
        return commands.run("generate", pipeline, output=output, set=overrides)
    scratch = Path(f"{Path(output).absolute()}.parts-{parts}")
    folders = [scratch / str(index) for index in range(parts)]
    options = [{"output": folder, "set": overrides} for folder in folders]
    _spread("generate", pipeline, options, cpus_per_part, address)
    report = commands.merge(folders, output)
    shutil.rmtree(scratch)
    return report


def audit(
    release: StrPath,
    parts: int = 16,
    cpus_per_part: int = 1,
    address: str | None = None,
    **options: Any,
) -> Json:
    """The verdict and the counts of a whole audit. Each part's own report is under "parts"."""
    if "sample" in options:
        options.setdefault("seed", int.from_bytes(os.urandom(7), "little"))  # one for all parts
    reports = _spread("audit", release, [options] * parts, cpus_per_part, address)
    totals = {
        name: sum(report.get(name, 0) for report in reports)
        for name in ("episodes", "replayed", "steps")
    }
    return totals | {
        "ok": all(report["ok"] for report in reports),
        "failed": [fault for report in reports for fault in report["failed"]],
        "max_state_error": max(report["max_state_error"] for report in reports),
        "parts": reports,
    }


def main() -> int:
    parser = argparse.ArgumentParser("python -m demoforge.cluster", description=__doc__)
    subparsers = parser.add_subparsers(required=True)
    generating = subparsers.add_parser("generate")
    generating.add_argument("pipeline")
    generating.add_argument("-o", "--output", required=True)
    generating.add_argument("--set", dest="settings", action="append", metavar="KEY=VALUE")
    auditing = subparsers.add_parser("audit")
    auditing.add_argument("release")
    for subparser, job in ((generating, generate), (auditing, audit)):
        subparser.set_defaults(job=job)
        subparser.add_argument("--parts", type=int, default=16)
        subparser.add_argument("--cpus-per-part", type=int, default=1)
        subparser.add_argument("--address", help="Ray's; by default the cluster last started here")
    arguments = vars(parser.parse_args())
    try:
        report = arguments.pop("job")(**arguments)
    except (InputError, Error) as error:
        print(f"error: {getattr(error, 'cause', error)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    print(json.dumps(report))
    return 0 if report["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())
