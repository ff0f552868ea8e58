"""The package's public names, which are loaded on first use."""

import subprocess
import sys

import pytest

import ranked_batch


def test_importing_the_package_loads_no_numerical_library():
    code = "import sys, ranked_batch; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "ranked_batch" in loaded
    assert not {"numpy", "scipy", "sklearn"} & set(loaded)


@pytest.mark.parametrize("name", ranked_batch.__all__)
def test_every_public_name_can_be_loaded(name):
    assert getattr(ranked_batch, name)
    assert name in dir(ranked_batch)


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'sort'"):
        _ = ranked_batch.sort
