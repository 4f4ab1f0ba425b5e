"""Each row of docs/limits.md, at its value and just above. The checks are in the other files of this folder."""

import json

import pytest

from tests.limits import clients, files, hosts, output, plugins, runs, servers, sessions, tools  # noqa: F401
from tests.limits.rig import Rig
from tests.limits.table import CHECKS, rows, value_of
from tests.support.fleet import faulty_host
from tests.support.runs import UNASKED


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    host = faulty_host(tmp_path_factory.mktemp("limits"))
    host.command[3] = "tests.limits.small_host"
    host.environment["SHRUNK"] = json.dumps({check.constant: check.shrunk for check in CHECKS.values() if check.shrunk})
    with host.open_bus():
        host.wait(chat := host.run("claude", "hello", settings=UNASKED))
        yield host, chat


def test_the_table_and_the_checks_name_the_same_limits():
    assert sorted(row.name for row in rows()) == sorted(CHECKS)


@pytest.mark.parametrize("row", rows(), ids=lambda row: row.name)
def test_limit(row, shared, tmp_path, monkeypatch):
    check = CHECKS[row.name]
    if check.constant:
        assert value_of(check.constant) == row.amount
    if check.shrunk:
        monkeypatch.setattr(check.constant, check.shrunk)
    rig = Rig(row, *shared, tmp_path, monkeypatch)
    try:
        check.run(rig, check.shrunk or row.amount)
    finally:
        rig.close()
