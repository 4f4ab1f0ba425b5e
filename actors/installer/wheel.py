"""Packs the installed code as a wheel, so that a hub needs no index, no build tool and no Node to pass it on.

The same code gives the same bytes, from a checkout or from an installation of that very wheel.
"""

import base64
import csv
import hashlib
import io
import os
import re
import zipfile
from collections.abc import Iterator, Mapping
from importlib.metadata import distribution
from pathlib import Path

from actors.installer.messages import Build, Wheel
from bus.messages import Refusal

PROJECT = "outrider"
ROOT = Path(__file__).parents[2]
FOLDERS = ("bus", "wrappers", "actors", "gateway", "frontend", "examples")
PAGE = ROOT / "frontend" / "web" / "dist"
MANUAL, SHIPPED_MANUAL = ROOT / "docs", Path("gateway", "tools", "manual")
TAG = "py3-none-any"


def pack_installation(version: str) -> Wheel:
    if not (PAGE / "index.html").is_file():
        raise Refusal("unavailable", f"The page in {ROOT} is not built. Run `make page` there.")
    paths = [path for folder in (*(ROOT / name for name in FOLDERS), PAGE) for path in _files_in(folder)]
    sources = {path.relative_to(ROOT): path for path in paths}
    if not (ROOT / SHIPPED_MANUAL).is_dir():  # this is a checkout
        sources |= {SHIPPED_MANUAL / path.relative_to(MANUAL): path for path in _files_in(MANUAL)}
    files = {str(name): path.read_bytes() for name, path in sorted(sources.items())}
    info = f"{PROJECT}-{version}.dist-info"
    files |= {f"{info}/{name}": text.encode() for name, text in _metadata(version).items()}
    content = zip_wheel(files, info)
    return Wheel(f"{PROJECT}-{version}-{TAG}.whl", Build(version, hashlib.sha256(content).hexdigest()), content)


def zip_wheel(files: Mapping[str, bytes], info: str) -> bytes:
    """Add the RECORD to the folder ``info``. Nothing is compressed, since zlib's versions differ in their output."""
    record, packed = io.StringIO(), io.BytesIO()
    rows = [(name, f"sha256={_digest(content)}", len(content)) for name, content in files.items()]
    csv.writer(record).writerows([*rows, (f"{info}/RECORD", "", "")])
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {**files, f"{info}/RECORD": record.getvalue().encode()}.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content)
    return packed.getvalue()


def _files_in(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if _is_shipped(name) and Path(folder, name) != PAGE.parent]
        yield from (Path(folder, name) for name in names if _is_shipped(name))


def _is_shipped(name: str) -> bool:
    return name != "__pycache__" and not name.startswith(".")


def _metadata(version: str) -> dict[str, str]:
    installed = distribution(PROJECT)
    described = installed.read_text("METADATA") or ""
    return {
        # A checkout's metadata has the version of the day it was installed.
        "METADATA": re.sub(r"(?m)^Version: .*", f"Version: {version}", described, count=1),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: {PROJECT}\nRoot-Is-Purelib: true\nTag: {TAG}\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
