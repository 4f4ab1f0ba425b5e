"""The page's generated types and its weight."""

import gzip
import re
import subprocess
import sys

from tests.frontend.web.driver import WEB


def test_the_types_are_those_of_the_server():
    document = subprocess.run([sys.executable, "-m", "gateway.openapi"], capture_output=True, check=True).stdout
    generator = WEB / "node_modules" / ".bin" / "openapi-typescript"
    types = subprocess.run([generator], input=document, capture_output=True, check=True).stdout
    assert types == (WEB / "src" / "api" / "schema.d.ts").read_bytes(), "Run `npm run types` in frontend/web."


def test_a_chat_needs_little_javascript():
    scripts = re.findall(r'"\./(assets/[^"]+\.js)"', (WEB / "dist" / "index.html").read_text())
    assert 0 < sum(len(gzip.compress((WEB / "dist" / script).read_bytes())) for script in scripts) < 100_000
