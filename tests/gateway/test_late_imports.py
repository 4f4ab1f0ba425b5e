"""A host imports routes and actors when it first needs them, and behaves as if it had them all."""

import re
import subprocess
import sys
from pathlib import Path

from starlette.routing import compile_path

from gateway.routes import import_all
from gateway.routing import ENDPOINTS

ROOT = Path(__file__).parents[2]
LINKED_HOST = "import bus.messages as m, gateway.host, gateway.routes as r; r.import_all(); print(*m.KINDS)"


def test_no_route_depends_on_the_order_in_which_modules_are_imported():
    import_all()
    patterns = [(each, compile_path(each.path)[0]) for each in ENDPOINTS]
    for endpoint in ENDPOINTS:
        path = re.sub(r"\{.*?\}", "0", endpoint.path)
        rivals = [each for each, pattern in patterns if each.method == endpoint.method and pattern.fullmatch(path)]
        assert {each.function.__module__ for each in rivals} == {endpoint.function.__module__}, path


def test_a_host_with_a_link_knows_every_kind_of_message():
    sources = "".join(path.read_text() for folder in ("actors", "gateway") for path in (ROOT / folder).rglob("*.py"))
    kinds = set(re.findall(r"^class (\w+)\((?:Ask\[|Message, frozen)", sources, re.MULTILINE))
    known = subprocess.run([sys.executable, "-c", LINKED_HOST], cwd=ROOT, capture_output=True, text=True, check=True)
    assert len(kinds) > 100
    assert kinds - set(known.stdout.split()) == set()
