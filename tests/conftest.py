import os
import secrets
import shutil
from pathlib import Path

import pytest
from tool import ROOT, generate

# Ray reads these as it is imported. The first keeps it on loopback.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """The release push-smoke, which no test may change."""
    folder = tmp_path_factory.mktemp("smoke") / "release"
    generate(folder)
    return folder


@pytest.fixture
def copy(smoke, tmp_path):
    return shutil.copytree(smoke, tmp_path / "copy")


@pytest.fixture
def original():
    folder = ROOT.parent / "shared/reference/push/original-release"
    if not folder.exists():
        pytest.skip("../shared/reference/push is absent")
    return folder


@pytest.fixture
def open_page():
    """Opens a file in headless Chromium. A script error or any other request fails the test."""
    from playwright.sync_api import sync_playwright  # the heavy clients' venv lacks it

    problems = []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url.endswith(".html") or problems.append(sent.url))

        def visit(path):
            page.goto(Path(path).resolve().as_uri())
            return page

        yield visit
    assert problems == []
