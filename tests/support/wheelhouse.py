"""The tests have no network, so pip and uv get this environment's own packages, packed as wheels again."""

import io
import zipfile
from importlib.metadata import distribution

from packaging.requirements import Requirement

from actors.installer.wheel import pack_installation, zip_wheel
from gateway.version import VERSION


def fill_wheelhouse(folder):
    for name in {"pip", *_dependencies("outrider")}:
        installed = distribution(name)
        files = {
            str(file): file.read_binary()
            for file in installed.files
            if file.parts[0] != ".." and file.suffix != ".pyc" and file.name not in ("RECORD", "INSTALLER")
        }
        info = next(name for name in files if name.endswith(".dist-info/WHEEL")).removesuffix("/WHEEL")
        tag = installed.read_text("WHEEL").rpartition("Tag: ")[2].split()[0]
        (folder / f"{info.removesuffix('.dist-info')}-{tag}.whl").write_bytes(zip_wheel(files, info))
    return folder


def _dependencies(name):
    for needed in map(Requirement, distribution(name).requires or ()):
        if not needed.marker or needed.marker.evaluate({"extra": ""}):
            yield needed.name
            yield from _dependencies(needed.name)


def offline(wheelhouse):
    """The variables that point both installers at the wheelhouse, and at nothing else."""
    return {
        "PIP_CONFIG_FILE": "/dev/null",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(wheelhouse),
        "PIP_COMPILE": "0",
        "UV_NO_CONFIG": "1",
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(wheelhouse),
        "UV_CACHE_DIR": str(wheelhouse.with_name("uv-cache")),
    }


def write_release(folder, version, **endings):
    """Write this checkout's wheel as another version. Each of ``endings`` is code to append to the module it names."""
    wheel = pack_installation(version)
    with zipfile.ZipFile(io.BytesIO(wheel.content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist() if not name.endswith("/RECORD")}
    files["gateway/version.py"] = files["gateway/version.py"].replace(VERSION.encode(), version.encode())
    for module, code in endings.items():
        files[f"{module.replace('.', '/')}.py"] += f"{code}\n".encode()
    (folder / wheel.name).write_bytes(zip_wheel(files, f"outrider-{version}.dist-info"))
    return folder / wheel.name
