"""Reads releases into NumPy arrays. Nothing is written to disk."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import _demoforge
from demoforge._json import Json, StrPath, loads

Arrays = dict[str, NDArray[Any]]

# What a window holds by default: the arrays of the past, and those of the future.
_USUAL_ARRAYS = {
    "push": (["observations"], ["actions"]),
    "carry": (["proprioception", "contact_maps"], ["teacher_actions"]),
    "shelf": (["classes"], ["y_push"]),
}


@dataclass(frozen=True)
class Episode:
    arrays: Arrays
    metadata: Json

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.arrays[name]

    @property
    def reset_options(self) -> Json:
        """With these, the task's environment starts as this episode did."""
        if "tier" in self.metadata:
            raise _demoforge.InputError("Shelf-v1 draws its own scenes, and takes no stored one")
        if "reset_options" not in self.metadata:
            return {"scenario": int(self.metadata["seed"])}
        names = {key: self.metadata[key] for key in ("letter", "body") if key in self.metadata}
        return {**self.metadata["reset_options"], **names}


class Release:
    """A sequence of episodes, each checked against its hash as it is read. It can be pickled."""

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder).absolute()
        self._native = _demoforge.Release(self.folder)
        self.manifest = loads(self._native.manifest())

    def __reduce__(self) -> tuple[Any, ...]:
        return Release, (self.folder,)

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, index: int) -> Episode:
        return self.read(index)

    def __iter__(self) -> Iterator[Episode]:
        return map(self.read, range(len(self)))

    @cached_property
    def rows(self) -> list[Json]:
        """The lines of episodes.jsonl."""
        return [loads(self._native.row(index)) for index in range(len(self))]

    def read(self, index: int, images: bool = True) -> Episode:
        arrays, metadata = self._native.read(range(len(self))[operator.index(index)], images)
        return Episode(arrays, loads(metadata))

    def windows(
        self,
        history: int = 2,
        horizon: int = 16,
        past: Sequence[str] | None = None,
        future: Sequence[str] | None = None,
        image_size: int = 96,
    ) -> "Windows":
        """`past` and `future` name arrays. A pushing release can give "images" of any size."""
        usual_past, usual_future = _USUAL_ARRAYS[self.manifest["task"]]
        if self._native.has_labels():
            usual_future = ["labels"]  # in recovery data, the executed actions are the wrong ones
        return Windows(
            self,
            list(usual_past if past is None else past),
            history,
            list(usual_future if future is None else future),
            horizon,
            image_size,
        )


class Windows:
    """A window for each step: a map-style dataset, as PyTorch's DataLoader takes.

    A window holds `history` rows up to its step and `horizon` rows from its step on. Past either
    end of the episode it repeats the nearest row, which "is_padding" marks for the future.
    """

    def __init__(self, release: Release, *shape: Any) -> None:
        self._arguments = (release, *shape)
        past, history, future, horizon, image_size = shape
        self._native = release._native.windows(
            past, history, future, horizon, image_size, _demoforge.default_workers()
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Windows, self._arguments

    def __len__(self) -> int:
        return len(self._native)

    def __getitem__(self, index: int) -> Arrays:
        return self.__getitems__([range(len(self))[operator.index(index)]])[0]

    def __getitems__(self, indices: Sequence[int]) -> list[Arrays]:
        batch = self.gather(indices)
        return [dict(zip(batch, rows, strict=True)) for rows in zip(*batch.values(), strict=True)]

    def locate(self, index: int) -> tuple[int, int]:
        """The window's episode and step."""
        episode, step = self._native.locate(index)
        return episode, step

    def gather(self, indices: Sequence[int] | NDArray[np.int64], workers: int = 1) -> Arrays:
        """The windows as one batch."""
        return self._native.gather(np.ascontiguousarray(indices, np.int64), workers)

    def batches(self, size: int, seed: int = 0, workers: int | None = None) -> Iterator[Arrays]:
        """Every window once, shuffled."""
        order = np.random.default_rng(seed).permutation(len(self))
        for first in range(0, len(order), size):
            yield self.gather(order[first : first + size], workers or _demoforge.default_workers())


def open(folder: StrPath) -> Release:
    return Release(folder)
