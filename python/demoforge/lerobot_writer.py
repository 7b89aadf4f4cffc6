"""Writes LeRobot's format 3.0. The export command feeds it one episode at a time."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from demoforge._json import Json
from demoforge._push_setup import FPS, describe_task
from demoforge.release import Arrays

_FILE_BYTES = 100 * 2**20
_ROW_GROUP_BYTES = 4 * 2**20  # whole episodes; a group for each would take most of the time
_FILES_PER_CHUNK = 1000
_DATA_PATH = "data/chunk-{chunk_index:03d}/file-{file_index:03d}.parquet"
_IMAGE = "observation.image"
_QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
_POSES = ["x", "y", "angle", "goal_x", "goal_y", "goal_angle"]


def _column_statistics(parts: list[NDArray[Any]]) -> Json:
    """One component at a time, since a large export's column takes hundreds of megabytes."""
    tables = [part.reshape(len(part), -1) for part in parts]
    statistics: Json = {}
    for component in range(tables[0].shape[1]):
        values = np.concatenate([table[:, component] for table in tables], dtype=np.float64)
        found = {name: getattr(values, name)() for name in ("min", "max", "mean", "std")}
        quantiles = np.quantile(values, list(_QUANTILES.values()), overwrite_input=True)
        for name, value in (found | dict(zip(_QUANTILES, quantiles, strict=True))).items():
            statistics.setdefault(name, []).append(float(value))
    return statistics | {"count": [sum(map(len, parts))]}


def _image_statistics(histogram: NDArray[np.float64], frames: int) -> Json:
    levels = np.arange(256) / 255
    shares = histogram / histogram.sum(axis=1, keepdims=True)
    mean = shares @ levels
    found = {
        "min": levels[(shares > 0).argmax(axis=1)],
        "max": (levels * (shares > 0)).max(axis=1),
        "mean": mean,
        "std": np.sqrt(np.maximum(shares @ levels**2 - mean**2, 0)),
    }
    for name, share in _QUANTILES.items():
        found[name] = levels[(shares.cumsum(axis=1) >= share).argmax(axis=1)]
    return {k: v.reshape(3, 1, 1).tolist() for k, v in found.items()} | {"count": [frames]}


def _to_arrow(column: NDArray[Any]) -> Any:
    if column.ndim == 1:
        return pa.array(column)
    return pa.FixedSizeListArray.from_arrays(pa.array(column.ravel()), column.shape[1])


class Writer:
    def __init__(self, folder: bytes, image_size: int) -> None:
        self._folder = Path(os.fsdecode(folder))
        self._image_size = image_size
        self._tasks: dict[str, int] = {}
        self._episodes: list[Json] = []
        self._waiting: list[Arrays] = []  # episodes, for the next row group
        self._waiting_frames: list[bytes] = []
        self._waiting_bytes = 0
        self._columns: dict[str, list[NDArray[Any]]] = {}  # for the statistics; no frames
        self._histogram = np.zeros((3, 256))
        self._frames = 0
        self._file: Any = None
        self._files = 0  # that are closed
        self._file_bytes = 0

    def _waiting_columns(self) -> Arrays:
        def joined(name: str) -> NDArray[Any]:
            return np.concatenate([arrays[name] for arrays in self._waiting])

        episodes = self._episodes[-len(self._waiting) :]

        def repeated(values: list[int]) -> NDArray[np.int64]:
            return np.repeat(values, [episode["length"] for episode in episodes])

        index = np.arange(episodes[0]["dataset_from_index"], self._frames)
        steps = index - repeated([episode["dataset_from_index"] for episode in episodes])
        # Every key that starts with "observation" is a policy's input, and with "action" an output.
        poses = "privileged.poses" if self._image_size else "observation.environment_state"
        columns = {
            "observation.state": joined("agent_pos"),
            poses: np.hstack([joined("object_pose"), joined("goal_pose")]),
            "action": joined("actions"),
            "next.reward": joined("rewards"),
            "next.done": joined("terminated") | joined("truncated"),
            "next.success": joined("terminated"),
            "timestamp": (steps / FPS).astype(np.float32),
            "frame_index": steps,
            "episode_index": repeated([episode["episode_index"] for episode in episodes]),
            "index": index,
            "task_index": repeated([self._tasks[episode["tasks"][0]] for episode in episodes]),
        }
        if "labels" in self._waiting[0]:
            columns["label"] = joined("labels")
        return columns

    def _write_row_group(self) -> None:
        columns = self._waiting_columns()
        for name, column in columns.items():
            self._columns.setdefault(name, []).append(column)
        arrow = {name: _to_arrow(column) for name, column in columns.items()}
        if frames := self._waiting_frames:
            parts = [pa.array(frames, pa.binary()), pa.nulls(len(frames), pa.string())]
            arrow[_IMAGE] = pa.StructArray.from_arrays(parts, ["bytes", "path"])
        table = pa.table(arrow)
        if self._file is None:
            chunk, file = divmod(self._files, _FILES_PER_CHUNK)
            path = self._folder / _DATA_PATH.format(chunk_index=chunk, file_index=file)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = pq.ParquetWriter(path, table.schema, use_dictionary=False)
        self._file.write_table(table)
        self._waiting, self._waiting_frames, self._waiting_bytes = [], [], 0
        self._file_bytes += table.nbytes
        if self._file_bytes > _FILE_BYTES:
            self._close_file()

    def _close_file(self) -> None:
        if self._file is not None:
            self._file.close()
        self._file, self._file_bytes = None, 0
        self._files += 1

    def add(self, letter: str, arrays: Arrays, frames: list[bytes]) -> None:
        task = describe_task(letter)
        self._tasks.setdefault(task, len(self._tasks))
        steps = len(arrays["actions"])
        chunk, file = divmod(self._files, _FILES_PER_CHUNK)
        self._episodes.append(
            {
                "episode_index": len(self._episodes),
                "tasks": [task],
                "length": steps,
                "dataset_from_index": self._frames,
                "dataset_to_index": self._frames + steps,
                "data/chunk_index": chunk,
                "data/file_index": file,
                "meta/episodes/chunk_index": 0,
                "meta/episodes/file_index": 0,
            }
        )
        self._frames += steps
        if frames:
            self._histogram += arrays.pop("histogram")
        self._waiting.append(arrays)
        self._waiting_frames += frames
        self._waiting_bytes += sum(map(len, frames)) + sum(a.nbytes for a in arrays.values())
        if self._waiting_bytes > _ROW_GROUP_BYTES:
            self._write_row_group()

    def _features(self) -> Json:
        features = {}
        for name, (first, *_) in self._columns.items():
            width = first.shape[1] if first.ndim > 1 else 1
            names = _POSES[:width] if width > 1 else None
            features[name] = {"dtype": first.dtype.name, "shape": [width], "names": names}
        if self._image_size:
            features[_IMAGE] = {
                "dtype": "image",
                "shape": [self._image_size, self._image_size, 3],
                "names": ["height", "width", "channels"],
            }
        return features

    def _write_tasks(self, path: Path) -> None:
        # LeRobot reads this through pandas, and needs the text to be the index.
        columns = [
            {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": numpy}
            for name, kind, numpy in (
                ("task_index", "int64", "int64"),
                ("task", "unicode", "object"),
            )
        ]
        layout = {
            "index_columns": ["task"],
            "column_indexes": [],
            "columns": [column | {"metadata": None} for column in columns],
        }
        table = pa.table({"task_index": list(self._tasks.values()), "task": list(self._tasks)})
        pq.write_table(table.replace_schema_metadata({"pandas": json.dumps(layout)}), path)

    def finish(self) -> None:
        if self._waiting:
            self._write_row_group()
        self._close_file()
        meta = self._folder / "meta"
        episodes = meta / "episodes/chunk-000/file-000.parquet"
        episodes.parent.mkdir(parents=True)
        pq.write_table(pa.Table.from_pylist(self._episodes), episodes)
        self._write_tasks(meta / "tasks.parquet")
        statistics = {name: _column_statistics(parts) for name, parts in self._columns.items()}
        if self._image_size:
            statistics[_IMAGE] = _image_statistics(self._histogram, self._frames)
        (meta / "stats.json").write_text(json.dumps(statistics, indent=1))
        info = {
            "codebase_version": "v3.0",
            "robot_type": "demoforge_push",
            "fps": FPS,
            "total_episodes": len(self._episodes),
            "total_frames": self._frames,
            "total_tasks": len(self._tasks),
            "chunks_size": _FILES_PER_CHUNK,
            "data_files_size_in_mb": _FILE_BYTES >> 20,
            "video_files_size_in_mb": 200,
            "splits": {"train": f"0:{len(self._episodes)}"},
            "data_path": _DATA_PATH,
            "video_path": None,
            "features": self._features(),
        }
        (meta / "info.json").write_text(json.dumps(info, indent=1))
