"""A plugin's files stay inside their folder and within their limits."""

import io
import os
import stat
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.plugins.support import write_plugin
from wrappers.plugin.manifest import MAX_BYTES, BadPlugin
from wrappers.plugin.package import MAX_FILES, File, Package, read_package, read_zip

LINK = stat.S_IFLNK


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    """Each member is a name, and optionally a content and a mode."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, *rest in members:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (rest[1:] or [0])[0] << 16
            archive.writestr(entry, rest[0] if rest else "", method, 1)
    return packed.getvalue()


def test_a_folder_its_zip_and_its_copy_have_one_digest(tmp_path):
    folder = write_plugin(tmp_path, files={"run": "#!/bin/sh", "lib/ü.txt": "a", ".git/HEAD": "", "__pycache__/a": ""})
    (folder / "same").symlink_to("lib/../run")
    (folder / "all").symlink_to("lib")
    package = read_package(folder)
    assert sorted(package.files) == ["all/ü.txt", "lib/ü.txt", "outrider-plugin.json", "run", "same"]
    assert package.files["same"] == File(b"#!/bin/sh", executable=True)

    package.write(tmp_path / "copy")
    assert read_package(tmp_path / "copy").digest == read_zip(package.pack()).digest == package.digest
    (tmp_path / "copy/run").chmod(0o644)
    assert read_package(tmp_path / "copy").digest != package.digest


def test_the_zips_of_finder_and_windows_are_read():
    assert list(read_zip(zipped(["top/"], ["top/a"], ["top/b/c"], ["__MACOSX/top/._a"])).files) == ["a", "b/c"]
    assert list(read_zip(zipped(["a"], ["b\\c"])).files) == ["a", "b/c"]


@pytest.mark.parametrize(
    ("members", "error"),
    [
        ([["../out"]], "leaves the plugin's folder"),
        ([["b/../../out"]], "leaves the plugin's folder"),
        ([["..\\out"]], "leaves the plugin's folder"),
        ([["/out"]], "leaves the plugin's folder"),
        ([["C:/out"]], "leaves the plugin's folder"),
        ([["b", "..", LINK]], "The link 'b' leaves"),
        ([["b", "/etc/hosts", LINK]], "The link 'b' leaves"),
        ([["b", ".", LINK], ["c", "b/..", LINK]], "The link 'b' must name a file"),
        ([["b", "a", LINK], ["b/c"]], "'b' is in the plugin twice"),
        ([["A"]], "twice, if case is ignored"),
        ([["b\nc"]], "a character that is not allowed"),
        ([["b", "", stat.S_IFIFO]], "neither a file"),
    ],
)
def test_a_zip_with_a_bad_member_is_refused(members, error):
    with pytest.raises(BadPlugin, match=error):
        read_zip(zipped(["a"], *members))


def test_a_small_zip_that_unfolds_past_a_limit_is_refused():
    with pytest.raises(BadPlugin, match="32 MiB"):
        read_zip(zipped(["a", bytes(MAX_BYTES + 1)]))
    with pytest.raises(BadPlugin, match="32 MiB"):
        read_zip(zipped(["a", bytes(1 << 20)], *([f"link{n}", "a", LINK] for n in range(32))))
    with pytest.raises(BadPlugin, match="5,000 files"):
        read_zip(zipped(*([str(n)] for n in range(MAX_FILES + 1)), method=zipfile.ZIP_STORED))
    with pytest.raises(BadPlugin, match="another method"):
        read_zip(zipped(["a"], method=zipfile.ZIP_BZIP2))


def test_a_folder_is_held_to_the_same_rules(tmp_path):
    folder = write_plugin(tmp_path)
    os.mkfifo(folder / "odd")
    with pytest.raises(BadPlugin, match="'odd' is neither a file"):
        read_package(folder)
    with pytest.raises(BadPlugin, match="neither a folder nor a zip"):
        read_package(folder / "odd")
    (folder / "odd").unlink()
    (folder / "odd").symlink_to(tmp_path)
    with pytest.raises(BadPlugin, match="The link 'odd' leaves"):
        read_package(folder)
    with pytest.raises(BadPlugin, match=r"There is no outrider-plugin\.json in"):
        read_package(tmp_path)


WHOLE = Package({"a": File(b"abc" * 9, False), "b/c": File(b"def", False)})


@given(st.integers(0, len(WHOLE.pack()) - 1), st.binary(min_size=1, max_size=2))
def test_a_damaged_zip_is_refused_or_gives_true_files(place, noise):
    packed = WHOLE.pack()
    with suppress(BadPlugin):
        files = read_zip(packed[:place] + noise + packed[place + len(noise) :]).files
        assert {file.content for file in files.values()} <= {file.content for file in WHOLE.files.values()}
