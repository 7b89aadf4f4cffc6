"""Runs each page's commands, in order, as a reader would in an empty folder."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from tool import ROOT, TOOL, font_file

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Later settings win, so these shrink each job and leave the rest of its line alone.
SHELL = r"""
set -euo pipefail
make() { command make --dry-run -C "$ROOT" "$@" >/dev/null; }
demoforge() {
  local small=
  case "$*" in
    "generate carry"*) small="carry.spheres=1 carry.episodes=1 keep=all" ;;
    "generate shelf"*) small="shelf.scenes=1 shelf.states=1 shelf.voxel_mm=25" ;;
    "generate push-smoke"*) ;;
    "generate push-dagger"*) small="push.goal_angles=1 push.episodes_per_goal=1 push.max_steps=9" ;;
    generate*) small="push.goal_angles=1 push.episodes_per_goal=1 output.image_size=8" ;;
    "train carry-teacher"*) small="ppo.reduced_steps=1 ppo.mujoco_steps=0 ppo.epochs=1" ;;
    "train carry-student"*) small="dagger.rounds=1 dagger.episodes=1 dagger.updates_per_round=2" ;;
    "train shelf"*) small="updates.belief=2 updates.estimator=2 updates.policies=2" ;;
    train*) small="train.updates=2 curve.every=0" ;;
    "eval runs/carry"*) small="trials=1" ;;
    "eval runs/shelf"*) small="scenes=1" ;;
    eval*) small="max_steps=2" ;;
    ablate*)
      set -- $(sed -E 's/(other-seeds) [0-9]+/\1 0/; s/(--seeds|--trials) [0-9]+/\1 1/g' <<<"$*")
      small="ppo.reduced_steps=1 ppo.mujoco_steps=0 ppo.epochs=1" ;;
  esac
  "$TOOL" "$@" $(for setting in $small; do echo "--set $setting"; done)
}
"""


def blocks_of(page):
    return re.findall(r"```(python|sh)\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", [*filter(blocks_of, PAGES)], ids=lambda page: page.name)
def test_the_page_runs_as_written(page):
    shutil.copy(font_file("DejaVuSerif.ttf"), "MyFont.otf")
    environment = os.environ | {"ROOT": str(ROOT), "TOOL": str(TOOL)}
    scope = {}
    for language, code in blocks_of(page):
        if language == "python":
            exec(code, scope)
        else:
            subprocess.run(["bash", "-c", SHELL + code], env=environment, check=True)
    if page.name == "python.md":
        assert scope["info"]["is_success"] and scope["scores"]["tasks"] == 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert Path(target).exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"
