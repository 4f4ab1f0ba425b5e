import signal

import pytest
from hypothesis import HealthCheck, settings

from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.fleet import Fleet, faulty_host
from tests.support.host import Host
from tests.support.isolation import isolate_network

ISOLATED = isolate_network()
# A shell starts background jobs with SIGINT ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_report_header():
    return f"network: {'loopback only' if ISOLATED else 'shared, since this system allows no namespace'}"


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    """Named groups are long, so they start first. Any other file is a group too, so that its fixtures are made once."""
    items.sort(key=lambda item: not item.get_closest_marker("xdist_group"))
    for item in items:
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.module.__name__))


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def environment(tmp_path, model):
    """Change this in a fixture, or ``host.environment`` before a restart, to start a host differently."""
    return agent_environment(tmp_path / "home", model.port)


@pytest.fixture
def host(tmp_path, environment):
    with Host(tmp_path, environment) as host:
        yield host


@pytest.fixture
def stand_in_host(tmp_path):
    with faulty_host(tmp_path) as host:
        yield host


@pytest.fixture
def fleet(tmp_path):
    """A hub called ``hub``, to which ``fleet.add(name)`` joins hosts. All have the stand-in."""
    with Fleet(tmp_path) as fleet:
        yield fleet
