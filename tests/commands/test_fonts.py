import shutil
from pathlib import Path
from xml.etree import ElementTree

from tool import FONTS, generate, refusal, run, snapshot

SANS = FONTS / "truetype/liberation2/LiberationSans-Bold.ttf"
SERIF = FONTS / "truetype/liberation2/LiberationSerif-Bold.ttf"


def test_the_built_in_lock_matches_the_packages():
    assert {font["status"] for font in run("fonts", "check")["fonts"]} == {"ok"}


def test_another_build_with_the_same_outlines_gives_the_same_release(smoke):
    shutil.copy(SANS, "mine.ttf")
    run("fonts", "lock", "mine.ttf", "--name", "mine", "--licence", 'a "free" one')
    assert run("fonts", "list")["fonts"][0]["licence"] == 'a "free" one'
    Path("mine.ttf").write_bytes(SANS.read_bytes() + bytes(4))
    assert "same outlines" in run("fonts", "check", "mine")["fonts"][0]["status"]
    generate("out", "push.font=mine")
    assert snapshot("out") == snapshot(smoke)


def test_other_outlines_than_the_locks_are_refused():
    shutil.copy(SANS, "mine.ttf")
    run("fonts", "lock", "mine.ttf", "--name", "mine")
    shutil.copy(SERIF, "mine.ttf")
    assert "outlines" in generate("out", "push.font=mine", status=2)["error"]
    assert not run("fonts", "check", "mine", status=1)["ok"]
    assert "other outlines" in refusal("fonts", "lock", "mine.ttf", "--name", "mine")


def test_glyph_gives_figures_and_a_drawing():
    figures = run("glyph", "%", "-o", "glyph.svg")
    assert (figures["parts"], figures["holes"]) == (3, 2)
    assert 155.4 < figures["width"] <= 156  # simplifying may trim 0.3 px from each side
    assert ElementTree.parse("glyph.svg").getroot().tag.endswith("svg")
