import pytest

from tests.support.host import Host


@pytest.fixture(scope="module")
def shells(tmp_path_factory):
    """One host for a module's tests, whose shell is bash."""
    folder = tmp_path_factory.mktemp("shells")
    environment = {"HOME": str(folder), "PATH": "/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
    with Host(folder, environment) as host:
        yield host
    assert "Traceback" not in host.log.read_text()
