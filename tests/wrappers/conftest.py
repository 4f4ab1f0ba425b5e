import pytest

from tests.support.host import Host
from tests.support.schemas.tap import check_sent, tapped


@pytest.fixture
def host(tmp_path, environment):
    """All that it sends to an agent must fit that agent's schema."""
    with tapped(Host(tmp_path, environment)) as host:
        yield host
    check_sent(host)
