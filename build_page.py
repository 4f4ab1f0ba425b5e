"""A build hook that puts the built page and the manual into the wheel."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildPage(BuildHookInterface[Any]):
    _scratch: Path | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # it serves the checkout's own page, which `make page` builds
            return
        if not shutil.which("npm"):
            raise SystemExit("Building Outrider's page needs Node.js 20.19 or later, with npm. A wheel needs neither.")
        # A copy is built, so that the wheel has nothing stale and a running checkout is not disturbed.
        self._scratch = Path(tempfile.mkdtemp(prefix="outrider-page-"))
        web = self._scratch / "web"
        shutil.copytree(Path(self.root, "frontend", "web"), web, ignore=shutil.ignore_patterns("node_modules", "dist"))
        for command in (["ci", "--prefer-offline"], ["run", "build"]):
            subprocess.run(["npm", *command], cwd=web, check=True)
        build_data["force_include"][str(web / "dist")] = "frontend/web/dist"
        build_data["force_include"][str(Path(self.root, "docs"))] = "gateway/tools/manual"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch)
