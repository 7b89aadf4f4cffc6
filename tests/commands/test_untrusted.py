"""A damaged or hostile release gets a message, within bounded memory, from inside its folder."""

import io
import os
import random
import resource
import shutil
import zipfile
from pathlib import Path

import h5py
import pytest
import releases
from tool import font_file, generate, refusal, run


def audit(folder):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))

    report = run("audit", folder, "--workers", 2, status=1, preexec_fn=limit_memory)
    return str(report["failed"])


@pytest.mark.parametrize("path", ["../outside", "/etc/hostname", "data/../../outside"])
def test_paths_that_leave_the_release_are_refused(copy, path):
    manifest = releases.manifest(copy)
    manifest["files"][1]["path"] = path
    releases.write_manifest(copy, manifest)
    assert "not a plain path" in audit(copy)


def test_a_body_outside_the_release_is_not_read(copy):
    body = releases.rows(copy)[0]["body"]
    shutil.copy(copy / body, "outside.json")
    releases.forge(copy, 0, lambda arrays, _: releases.set_metadata(arrays, body="../outside.json"))
    assert "not a file of this release" in audit(copy)


def test_a_manifest_cannot_name_a_font_file(smoke):
    manifest = releases.manifest(smoke)
    manifest["pipeline"]["push"]["font"] = str(font_file("DejaVuSans.ttf"))
    releases.write_manifest(".", manifest)
    assert "--font" in refusal("reproduce", "manifest.json")


def test_links_and_pipes_are_not_followed(copy):
    shutil.move(copy / "data", "elsewhere")
    (copy / "data").symlink_to(Path("elsewhere").resolve())
    (copy / "README.md").unlink()
    os.mkfifo(copy / "README.md")
    assert audit(copy).count("a link or device") >= 4


@pytest.mark.parametrize("name", ["manifest.json", "episodes.jsonl", "SHA256SUMS"])
def test_huge_and_deep_files_are_refused(copy, name):
    (copy / name).write_text("[" * 100_000)
    assert name in audit(copy)
    os.truncate(copy / name, 1 << 40)
    assert name in audit(copy)


def test_a_compression_bomb_is_not_inflated(copy):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as bomb:
        bomb.writestr("images.npy", bytes(500 << 20))
    index = releases.rows(copy)
    index[0] |= {"bytes": archive.tell(), "sha256": releases.sha256(archive.getvalue())}
    releases.write_tar(copy / index[0]["shard"], [(index[0]["member"], archive.getvalue())])
    releases.mend_files(copy, index)
    assert "larger than the index says" in audit(copy)


def test_hdf5_links_to_other_files_are_refused():
    generate("h5", "output.format=hdf5")
    row = releases.rows("h5")[0]
    shutil.copy(f"h5/{row['shard']}", "outside.h5")
    with h5py.File(f"h5/{row['shard']}", "r+", libver="v110") as shard:
        del shard[row["key"]]
        shard[row["key"]] = h5py.ExternalLink(str(Path("outside.h5").resolve()), row["key"])
    releases.mend_files("h5")
    assert "is a link" in audit("h5")


def test_scrambled_hdf5_is_a_fault_not_a_crash():
    generate("h5", "output.format=hdf5", "push.glyphs=T", "output.image_size=0")
    shard = next(Path("h5/data").iterdir())
    whole, chance = shard.read_bytes(), random.Random(2)
    for _ in range(30):
        changed = bytearray(whole)
        for position in chance.sample(range(len(whole)), 5):
            changed[position] ^= 0xFF
        shard.write_bytes(changed)
        assert shard.name in audit("h5")


def test_a_newer_format_is_named(copy):
    releases.write_manifest(copy, releases.manifest(copy) | {"format_version": 2})
    assert "newer than this tool" in audit(copy)
