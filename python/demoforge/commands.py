"""The commands of `demoforge`, in this process. Each returns what --json would print.

A failed check gives a report whose "ok" is False. Bad input raises InputError.
"""

from collections.abc import Iterable
from typing import Any

import _demoforge
from demoforge._json import Json, StrPath, assignments, loads


def run(command: str, *arguments: StrPath, **options: Any) -> Json:
    """Any command: run("select", "data", output="subset", count=10, rest=True)."""
    words: list[StrPath] = [command]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [f"{flag}={item}" for item in (value if isinstance(value, list) else [value])]
    return loads(_demoforge.run([*words, "--", *arguments] if arguments else words))


def generate(
    pipeline: StrPath, output: StrPath, settings: Json | None = None, **options: Any
) -> Json:
    """`settings` are those of --set, as in {"push.glyphs": "ABC"}."""
    return run("generate", pipeline, output=output, set=assignments(settings), **options)


def verify(release: StrPath, **options: Any) -> Json:
    return run("verify", release, **options)


def audit(release: StrPath, **options: Any) -> Json:
    return run("audit", release, **options)


def merge(releases: Iterable[StrPath], output: StrPath, **options: Any) -> Json:
    return run("merge", *releases, output=output, **options)


def export(release: StrPath, output: StrPath, to: str, **options: Any) -> Json:
    return run("export", release, output=output, to=to, **options)
