import platform
import shutil
from pathlib import Path
from xml.etree import ElementTree

from tool import font_file, generate, refusal, run, snapshot

SANS = font_file("LiberationSans-Bold.ttf")
SERIF = font_file("LiberationSerif-Bold.ttf")


def test_the_built_in_lock_matches_the_packages():
    if platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm":  # locked there
        assert {font["status"] for font in run("fonts", "check")["fonts"]} == {"ok"}
    for name in ("liberation-sans-bold", "dejavu-serif-bold", "wenquanyi-micro-hei"):
        assert run("fonts", "check", name)["ok"]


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


def test_a_lock_saved_on_windows_is_read_and_added_to(smoke):
    Path("mes polices").mkdir()
    shutil.copy(SANS, "mes polices/é.ttf")
    run("fonts", "lock", "mes polices/é.ttf", "--name", "mine")
    text = Path("fonts.lock").read_text().rstrip().replace("\n", "\r\n")
    Path("fonts.lock").write_text(text, "utf-8-sig")
    run("fonts", "lock", SERIF, "--name", "serif")
    assert run("fonts", "check", "serif")["ok"]
    generate("out", "push.font=MINE")
    assert snapshot("out") == snapshot(smoke)


def test_a_drawn_nul_is_left_out_of_a_range():
    font = f"push.font={font_file('JetBrainsMono-Regular.ttf')}"
    report = generate("out", font, "push.glyphs=U+0000-U+0021")
    assert report["episodes"] >= 4 and run("audit", "out")["ok"]
    assert "U+0000" in generate("alone", font, "push.glyphs=U+0000", status=2)["error"]
