import pytest


@pytest.fixture(autouse=True)
def scratch_data_folder():
    """The model reads no files, so its many small tests are spared a folder each."""
