"""Stored releases replay only while these hashes stand."""

import os

import pytest
from tool import run, sets

WITHOUT_FMA = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"}
CARRY = "e579c100c69c1af5366e380f99a18f1431e2fe81b34dc0b50876d54aae0b5a37"
SHELF = "832029d9a5ff3c4b17b8f8fd346fcb3aa095c4654e0e0de723b4fbf01727fe4e"


@pytest.mark.parametrize("tunables", [{}, WITHOUT_FMA])
@pytest.mark.parametrize(
    ("pipeline", "settings", "digest"),
    [("carry-smoke", ["carry.spheres=5", "carry.episodes=1"], CARRY), ("shelf-smoke", [], SHELF)],
)
def test_content_is_the_same_whichever_maths_glibc_picks(pipeline, settings, digest, tunables):
    report = run("generate", pipeline, "-o", "out", *sets(*settings), env=os.environ | tunables)
    assert report["content_sha256"] == digest
