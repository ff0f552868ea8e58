import os

import pytest

# The developer's own Label Studio must stay out of reach, also of the servers that tests start.
for name in list(os.environ):
    if name.startswith(("LABEL_STUDIO_", "LABEL_RANKER_")):
        del os.environ[name]

# The tests keep every core busy, so an idle thread that spins only takes time from the others.
os.environ |= {"OMP_WAIT_POLICY": "passive", "OPENBLAS_THREAD_TIMEOUT": "4"}


@pytest.fixture(autouse=True)
def scratch_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("LABEL_RANKER_DATA_DIR", str(tmp_path / "data"))


def pytest_addoption(parser):
    parser.addoption(
        "--full", action="store_true", help="Run the longest tests at their full size."
    )


@pytest.fixture
def size(request):
    """Picks a long test's size. The full ones do not fit the time that every change can wait."""
    return lambda usual, full: full if request.config.getoption("--full") else usual
