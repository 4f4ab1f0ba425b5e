import pytest

from tests.support.wheelhouse import fill_wheelhouse


@pytest.fixture(scope="session")
def wheelhouse(tmp_path_factory):
    return fill_wheelhouse(tmp_path_factory.mktemp("wheelhouse"))
