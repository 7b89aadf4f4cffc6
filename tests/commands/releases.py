"""Reads and forges releases from the documented format alone, with none of our C++."""

import hashlib
import io
import json
import tarfile
from pathlib import Path

import numpy as np


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def manifest(folder):
    return json.loads(Path(folder, "manifest.json").read_text())


def rows(folder):
    return [json.loads(line) for line in Path(folder, "episodes.jsonl").read_text().splitlines()]


def episode(folder, row):
    with tarfile.open(Path(folder, row["shard"])) as shard:
        return dict(np.load(io.BytesIO(shard.extractfile(row["member"]).read())))


def metadata(arrays):
    return json.loads(str(arrays["metadata"]))


def set_metadata(arrays, **changes):
    text = json.dumps(metadata(arrays) | changes, sort_keys=True, separators=(",", ":"))
    arrays["metadata"] = np.array(text)


def content(arrays):
    """What content_sha256 digests, and the size that raw_bytes counts."""
    text = str(arrays["metadata"]).encode()
    named = sorted(item for item in arrays.items() if item[0] != "metadata")
    parts = [
        f"{name} {array.dtype.str} [{','.join(map(str, array.shape))}]\n".encode() + array.tobytes()
        for name, array in named
    ]
    return sha256(b"".join(parts) + text), len(text) + sum(array.nbytes for _, array in named)


def total_content(index):
    return sha256(b"".join(sorted(bytes.fromhex(row["content_sha256"]) for row in index)))


def write_tar(path, members):
    with tarfile.open(path, "w", format=tarfile.USTAR_FORMAT) as shard:
        for name, data in members:
            header = tarfile.TarInfo(name)
            header.size = len(data)
            shard.addfile(header, io.BytesIO(data))


def read_tar(path):
    with tarfile.open(path) as shard:
        return [(member.name, shard.extractfile(member).read()) for member in shard]


def write_manifest(folder, described):
    Path(folder, "manifest.json").write_text(json.dumps(described))
    hashes = {file["path"]: file["sha256"] for file in described["files"]}
    hashes["manifest.json"] = sha256(Path(folder, "manifest.json").read_bytes())
    lines = (f"{digest}  {path}\n" for path, digest in sorted(hashes.items()))
    Path(folder, "SHA256SUMS").write_text("".join(lines))


def mend_files(folder, index=None):
    """Makes the manifest and SHA256SUMS agree with the files, and with a new index."""
    described = manifest(folder)
    if index is not None:
        Path(folder, "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in index))
        described["totals"] |= {
            key: sum(row[key] for row in index) for key in ("steps", "attempts", "raw_bytes")
        } | {
            "episodes": len(index),
            "successes": sum(row["success"] for row in index),
            "content_sha256": total_content(index),
        }
    for file in described["files"]:
        data = Path(folder, file["path"]).read_bytes()
        file |= {"bytes": len(data), "sha256": sha256(data)}
    write_manifest(folder, described)


def forge(folder, position, change, motion=("observations", "actions")):
    """Lets `change` alter one episode and its row, then mends every hash. Returns the key."""
    index = rows(folder)
    row = index[position]
    arrays = episode(folder, row)
    change(arrays, row)
    archive = io.BytesIO()
    np.savez_compressed(archive, **arrays)
    data = archive.getvalue()
    row["content_sha256"], row["raw_bytes"] = content(arrays)
    trajectory = sha256(b"".join(arrays[name].tobytes() for name in motion))[:32]
    row |= {"sha256": sha256(data), "bytes": len(data), "trajectory": trajectory}
    path = Path(folder, row["shard"])
    write_tar(path, (dict(read_tar(path)) | {row["member"]: data}).items())
    mend_files(folder, index)
    return row["key"]
