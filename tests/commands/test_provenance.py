"""reproduce, sign and verify --key."""

import os
import shutil
import subprocess

import pytest
import releases
from tool import faults, generate, refusal, run


def openssl(arguments):
    return subprocess.run(["openssl", *arguments.split()], capture_output=True).returncode


def make_keys(name):
    assert openssl(f"genpkey -algorithm ed25519 -out {name}.key") == 0
    assert openssl(f"pkey -in {name}.key -pubout -out {name}.pub") == 0


def test_a_release_reproduces_without_its_font_and_a_manifest_with_it(smoke, tmp_path):
    no_fonts = os.environ | {"XDG_DATA_DIRS": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    assert run("reproduce", smoke / "manifest.json", env=no_fonts)["compared"] == 8
    assert run("audit", smoke, env=no_fonts)["replayed"] == 12
    shutil.copy(smoke / "manifest.json", ".")
    assert run("reproduce", "manifest.json")["same_content"]
    assert "fonts-liberation2" in run("reproduce", "manifest.json", status=2, env=no_fonts)["error"]


@pytest.mark.parametrize(
    ("table", "key", "value"),
    [
        ("libraries", "engine", "Chipmunk2D 6"),
        ("libraries", "compressor", "libdeflate 0.1"),
        ("tool", "generator_version", 0),
    ],
)
def test_the_ingredient_that_differs_is_named(smoke, table, key, value):
    manifest = releases.manifest(smoke)
    manifest[table][key] = value
    shard = next(file for file in manifest["files"] if file["path"].startswith("data/"))
    shard["sha256"] = "0" * 64
    releases.write_manifest(".", manifest)
    report = run("reproduce", "manifest.json", status=1)
    assert report["differing_files"] == [shard["path"]]
    (ingredient,) = report["differing_ingredients"]
    assert key in ingredient


def test_a_body_that_is_built_otherwise_is_named(smoke):
    manifest = releases.manifest(smoke)
    body = next(file for file in manifest["files"] if file["path"].startswith("bodies/"))
    body |= {"path": "bodies/u0042-000000000000.json", "sha256": "0" * 64}
    releases.write_manifest(".", manifest)
    (ingredient,) = run("reproduce", "manifest.json", status=1)["differing_ingredients"]
    assert "GEOS 3." in ingredient and body["path"] in ingredient


def test_other_font_outlines_are_named(smoke):
    report = run("reproduce", smoke, "--font", "dejavu-sans-bold", status=1)
    assert report["differing_ingredients"][0].startswith("font_outlines")
    assert not report["same_content"]


def test_openssl_checks_our_signature(copy):
    make_keys("me")
    run("sign", copy, "--key", "me.key")
    check = "pkeyutl -verify -pubin -inkey me.pub -rawin -sigfile copy/manifest.sig -in copy/"
    assert openssl(check + "manifest.json") == 0
    assert openssl(check + "README.md") != 0
    assert run("verify", copy, "--key", "me.pub")["signed"]
    assert "signed" in generate(copy, "push.episodes_per_goal=3", status=2)["error"]


def test_a_signature_exposes_mended_hashes_and_other_signers(copy):
    make_keys("me")
    make_keys("other")
    verify = "verify", copy, "--key", "me.pub"
    assert faults(run(*verify, status=1)) == {("manifest.sig", "signature")}
    run("sign", copy, "--key", "other.key")
    assert faults(run(*verify, status=1)) == {("signer.pem", "signature")}
    assert "another key" in refusal("sign", copy, "--key", "me.key")
    assert "private key" in refusal("sign", copy, "--key", "me.pub")

    (copy / "README.md").write_text("changed")
    releases.mend_files(copy)
    assert faults(run("verify", copy, status=1)) == {("manifest.sig", "signature")}


@pytest.mark.parametrize("name", ["manifest.sig", "signer.pem"])
def test_a_flipped_byte_in_the_signature_is_named(copy, name):
    make_keys("me")
    run("sign", copy, "--key", "me.key")
    whole = (copy / name).read_bytes()
    for position in range(len(whole) - 1, 0, -7):
        changed = bytearray(whole)
        changed[position] ^= 1
        (copy / name).write_bytes(changed)
        assert name in str(run("verify", copy, status=1)["failed"])
