import os

import pytest

# The developer's own Label Studio must stay out of reach, also of the servers that tests start.
for name in list(os.environ):
    if name.startswith(("LABEL_STUDIO_", "LABEL_RANKER_")):
        del os.environ[name]

# A worker lowers its own priority. With every core busy, it would starve while a test polls it.
os.nice(19)


@pytest.fixture(autouse=True)
def scratch_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("LABEL_RANKER_DATA_DIR", str(tmp_path / "data"))


def pytest_addoption(parser):
    parser.addoption(
        "--full", action="store_true", help="Run the `long` tests too, and all at their full size."
    )


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not item.config.getoption("--full"):
        pytest.skip("`make test-full` runs it")


@pytest.fixture
def size(request):
    """Picks a long test's size. The full ones do not fit the time that every change can wait."""
    return lambda usual, full: full if request.config.getoption("--full") else usual
