import os
import shutil
from pathlib import Path

import pytest
import releases
from tool import ROOT, font_file, generate, refusal, run, sets, snapshot

DEJAVU = font_file("DejaVuSans.ttf")


@pytest.mark.parametrize("workers", [1, 128, 1024])
def test_workers_do_not_change_a_byte(workers):
    settings = "push.episodes_per_goal=25", "output.episodes_per_shard=20", "output.image_size=8"
    generate("two", *settings, options=["--workers", 2])
    generate("other", *settings, options=["--workers", workers])
    assert snapshot("other") == snapshot("two")


def test_masking_fma_in_glibc_does_not_change_a_byte():
    settings = "push.glyphs=A-Z", "output.image_size=16"
    masked = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"}
    generate("plain", *settings)
    generate("masked", *settings, env=masked)
    assert snapshot("masked") == snapshot("plain")


@pytest.mark.parametrize("container", ["tar", "hdf5"])
@pytest.mark.parametrize("compression", ["deflate", "zstd"])
def test_every_storage_has_the_same_content_and_passes(smoke, container, compression):
    made = generate("out", f"output.format={container}", f"output.compression={compression}")
    assert made["content_sha256"] == run("info", smoke)["content_sha256"]
    report = run("audit", "out")
    assert (report["replayed"], report["max_state_error"]) == (12, 0)


def test_a_shard_of_the_committed_manifest_reproduces():
    manifest = ROOT / "manifests/push-v1.json"
    shard = next(path for path in manifest.read_text().split('"') if path.startswith("data/u0054"))
    assert run("reproduce", manifest, "--shard", shard)["compared"] == 1


def test_a_finished_release_is_left_alone_or_grows(copy, smoke):
    assert generate(copy)["new_episodes"] == 0
    assert snapshot(copy) == snapshot(smoke)
    larger = "push.glyphs=ABTi", "push.episodes_per_goal=3"
    assert generate(copy, *larger)["new_episodes"] == 12
    generate("fresh", *larger)
    assert snapshot(copy) == snapshot("fresh")


def test_seeds_at_both_ends_are_kept_and_differ():
    seeds = ["0", "1", str(2**63), str(2**64 - 1)]
    hashes = {generate(seed, f"seed={seed}")["content_sha256"] for seed in seeds}
    assert len(hashes) == 4
    assert [str(releases.manifest(seed)["pipeline"]["seed"]) for seed in seeds] == seeds


def test_paths_stay_distinct_when_case_is_folded():
    generate("out", "push.glyphs=Aa./", "output.image_size=0")
    names = [*snapshot("out"), *(row["member"] for row in releases.rows("out"))]
    assert len({name.lower() for name in names}) == len(names) == 12 + 16


def test_holes_in_a_range_are_skipped_and_listed():
    report = generate("out", "push.glyphs=U+007E-U+00A1", "output.image_size=0")
    (font,) = report["sources"]["font_outlines"].values()
    assert font["skipped"] == {"absent": "U+007F-U+009F", "blank": "U+00A0"}
    assert {row["letter"] for row in releases.rows("out")} == {"~", "¡"}


def test_a_dry_run_writes_nothing_and_knows_the_size(smoke):
    estimate = generate("out", options=["--dry-run"])
    assert not Path("out").exists()
    assert estimate["episodes"] == 12
    assert estimate["estimated_bytes"] == pytest.approx(run("info", smoke)["bytes"], rel=0.1)


def test_exhausted_slots_are_named_and_can_be_retried_or_left_out():
    hard = "push.max_steps=70", "output.image_size=0"
    gaps = generate("out", *hard, "max_attempts=1", status=1)["gaps"]
    assert 0 < len(gaps) < 12
    assert all("degrees" in gap["slot"] and gap["rejections"] == {"out_of_time": 1} for gap in gaps)
    assert "unfinished" in run("verify", "out", status=1)["failed"][0]["detail"]

    left_out = generate("out", *hard, "max_attempts=1", "allow_gaps=true")
    assert (left_out["new_episodes"], left_out["episodes"]) == (0, 12 - len(gaps))
    assert len(run("info", "out")["gaps"]) == len(gaps)
    assert run("audit", "out")["ok"] and run("reproduce", "out")["ok"]

    assert generate("out", *hard, "max_attempts=50")["new_episodes"] == len(gaps)
    generate("fresh", *hard, "max_attempts=50")
    assert snapshot("out") == snapshot("fresh")


def test_failures_are_kept_on_request():
    assert generate("out", "keep=all", "push.max_steps=5")["successes"] == 0
    assert releases.episode("out", releases.rows("out")[0])["truncated"].tolist()[-2:] == [0, 1]
    assert run("audit", "out")["replayed"] == 12


def test_a_font_is_found_beside_its_pipeline_and_named_by_digest(tmp_path):
    Path("my project").mkdir()
    shutil.copy(DEJAVU, "my project/é.ttf")
    Path("my project/p.toml").write_text(
        'task = "push"\n[push]\nfont = "é.ttf"\nglyphs = "Ç"\nepisodes_per_goal = 1\n'
    )
    run("generate", "my project/p.toml", "-o", "a")
    run("generate", "my project/p.toml", "-o", "b", *sets("push.font=my project/é.ttf"))
    assert snapshot("a") == snapshot("b")
    assert ".ttf" not in Path("a/manifest.json").read_text()


def test_a_pipeline_saved_on_windows_gives_the_same_release(smoke):
    text = (ROOT / "pipelines/push-smoke.toml").read_text().replace("[push]", "\n[Push]")
    Path("p.toml").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    run("generate", "p.toml", "-o", "out")
    assert snapshot("out") == snapshot(smoke)


def test_a_tilde_is_the_home_folder():
    Path("home").mkdir()
    shutil.copy(DEJAVU, "home/mine.ttf")
    home = os.environ | {"HOME": os.path.abspath("home")}
    text = (ROOT / "pipelines/push-smoke.toml").read_text()
    Path("p.toml").write_text(text.replace("[push]", '[push]\nfont = "~/mine.ttf"'))
    run("generate", "p.toml", "-o", "a", env=home)
    generate("b", "push.font=~/mine.ttf", env=home)
    generate("c", f"push.font={DEJAVU}")
    assert snapshot("a") == snapshot("b") == snapshot("c")


def test_the_card_keeps_users_text_as_text():
    generate("out", 'release.name="<b>x</b>\\n# [y](z) | a"')
    title = Path("out/README.md").read_text().splitlines()[0]
    assert title == r"# \<b\>x\</b\> \# \[y\](z) \| a"


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("push.font=absent.ttf", ["push.font", "absent.ttf", "no such"]),
        ("push.font=cut.ttf", ["push.font", "cut.ttf"]),
        (f"push.font={font_file('terminus-normal.otb')}", ["bitmap"]),
        ("push.font=liberation-sans-bolt", ["liberation-sans-bold"]),
        ("push.glyphs=A典", ["push.glyphs", "U+5178", "absent"]),
        ("push.glyphs=U+00A0", ["U+00A0", "blank"]),
        ("push.glyph=A", ["unknown key", "push.glyphs"]),
        ("episodes_per_goal=1", ["unknown key", "push.episodes_per_goal"]),
        ("push.episodes_per_goal=0", ["push.episodes_per_goal", "from 1 to"]),
        ("push.physics.glyph_mass=0", ["push.physics.glyph_mass"]),
        ("push.physics.servo_velocity_gain=500", ["servo_velocity_gain", "below 400"]),
        ("push.goal_angles=[0, 360]", ["push.goal_angles", "twice"]),
        ("push.planner=best", ['"fast" or "reference"']),
        ("push.physics.damping=0,15", ["push.physics.damping", "0.5"]),
        ("seed=-1", ["seed"]),
        ("task=pull", ["task", "push"]),
    ],
)
def test_bad_input_is_named_and_writes_nothing(setting, words):
    Path("cut.ttf").write_bytes(DEJAVU.read_bytes()[:3000])
    message = generate("out", setting, status=2)["error"]
    assert all(word in message for word in words), message
    assert not Path("out").exists()


def test_bad_options_exit_with_two():
    assert "1024" in refusal("generate", "push-smoke", "-o", "out", "--workers", 1025)
    assert "I/N" in refusal("generate", "push-smoke", "-o", "out", "--part", "2/2")
    assert "push-v1" in refusal("generate", "push-v9", "-o", "out")
    assert "generate" in refusal("genrate")
    assert "not a release" in refusal("verify", ".")


def test_a_folder_that_holds_something_else_is_untouched():
    for name in ("notes.txt", "manifest.json"):
        Path(name, name).parent.mkdir()
        Path(name, name).write_text("{}")
        assert "holds something else" in generate(name, status=2)["error"]
        assert snapshot(name) == {name: b"{}"}
