"""The last commit, installed outside the checkout with the newest libraries that it allows."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.demo import check_demo

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv", "--quiet"]


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*UV, "build", "--out-dir", folder, ROOT], check=True)
    return {"wheel": next(folder.glob("*.whl")), "git": f"git+{ROOT.as_uri()}"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_connect_work(sources, tmp_path, source):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    programs = tmp_path / "venv" / "bin"
    install = [*UV, "pip", "install", "--python", programs / "python", sources[source]]
    subprocess.run(install, check=True, cwd=tmp_path)

    check_demo([programs / "label-ranker", "demo", "--annotators", "3"], tmp_path)
