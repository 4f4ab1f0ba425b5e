"""A file that a person gives us is taken, or refused with the documented error and a message that can be sent."""

import gzip
import io
import json
import re
import shutil
import tarfile
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from actors.journal.schema import migrate
from actors.ledger.prices import EXAMPLE, load_prices, priced
from actors.ledger.shapes import Sums
from actors.workflows.plan import Plan, check_plan, read_plan
from bus.messages import Refusal
from gateway.backup.contents import BackupError
from gateway.backup.restoring import unpack_archive
from gateway.backup.writing import write_archive
from gateway.config import load_config
from gateway.home import Home, StartupError
from tests.fuzz.mutation import ROOT, mutator, words_in
from tests.fuzz.target import Target, through_bus, through_json
from wrappers.documents import BadDocument, Document
from wrappers.plugin.manifest import MANIFEST, BadPlugin, Manifest
from wrappers.plugin.package import File, Package, read_package, read_zip

PLUGINS = sorted((ROOT / "examples" / "plugins").glob(f"*/{MANIFEST}"))
ODD_TOML = ["9" * 30, "9" * 5_000, "0x" + "f" * 5_000, "nan", "inf", "1979-05-27", '"\\u0000"', "[" * 600 + "]" * 600]


@contextmanager
def refused_by(error):
    try:
        yield
    except error as refusal:
        assert str(refusal).encode()


def _examples(page):
    examples = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert examples
    return [example.encode() for example in examples]


def _toml_target(seeds, examples, read):
    """The byte 0xFF after an equals sign, and one more, stand for a value that is too long to come by chance."""
    path = Path(mkdtemp(dir=seeds), "file.toml")

    def check(data):
        path.write_bytes(re.sub(rb"=[ ]?\xff(.)", lambda mark: _odd(mark[1][0]), data, flags=re.DOTALL))
        read(path)

    odd = [re.sub(rb"= [^\n]*", b"=\xff%c" % n, each, count=1) for each in examples for n in range(len(ODD_TOML))]
    return Target(check, examples + odd)


def _odd(number):
    return f"= {ODD_TOML[number % len(ODD_TOML)]} #".encode()


def config_target(seeds):
    def read(path):
        with refused_by(StartupError):
            config = load_config(path)
            config.known_harnesses()
            through_bus(config, object)

    return _toml_target(seeds, _examples("configuration.md"), read)


def workflow_target(seeds):
    def read(path):
        with refused_by(BadDocument):
            document = Document.read(path)
            plan = document.parse(read_plan).within("/project")
            with document.locating():
                check_plan(plan)
            assert through_bus(plan, Plan) == through_json(plan, Plan) == plan

    return _toml_target(seeds, _examples("workflows.md"), read)


def prices_target(seeds):
    def read(path):
        with refused_by(Refusal):
            for price in load_prices(path).values():
                sums = priced(price, None, 1, *[2**40] * 5)
                assert through_json(sums, Sums) == sums

    return _toml_target(seeds, [EXAMPLE.encode(), b"[mine]\ninput = 1.5\noutput = 2\n"], read)


def manifest_target(_):
    packages = [read_package(path.parent) for path in PLUGINS]
    manifests = [json.loads(path.read_bytes()) for path in PLUGINS]
    words = words_in("wrappers/plugin/manifest.py", "wrappers/plugin/contributions.py", "wrappers/plugin/checks.py")
    mutate = mutator(manifests, words)

    def check(data):
        for package, content in [(packages[0], data), *zip(packages, mutate(data), strict=False)]:
            with refused_by(BadPlugin):
                manifest = Package({**package.files, MANIFEST: File(content, False)}).manifest
                assert through_bus(manifest, Manifest) == through_json(manifest, Manifest) == manifest

    return Target(check, [b"", PLUGINS[0].read_bytes()])


def zip_target(_):
    def check(data):
        with refused_by(BadPlugin):
            package = read_zip(data)
            assert all(Path("/top", path).resolve().is_relative_to("/top") for path in package.files)
            if MANIFEST in package.files:
                assert read_zip(package.pack()).digest == package.digest

    files = {MANIFEST: File(b"{}", False), "bin/run": File(b"#!/bin/sh\n", True), "link": File(b"bin", False)}
    return Target(check, [Package(files).pack()])


def backup_target(seeds):
    """The tar inside is what is damaged. Damage to the gzip around it only fails its checksum."""
    folder = Path(mkdtemp(dir=seeds))
    home, root = Home(folder / "home"), folder / "restored" / "home"
    (home.path / "drafts").mkdir(parents=True)
    (home.path / "drafts" / "é").write_text("text")
    (home.path / "drafts" / "link").symlink_to("é")
    migrate(home.journal)
    write_archive(home, archive := io.BytesIO(), folder)

    def check(data):
        shutil.rmtree(root.parent, ignore_errors=True)
        root.mkdir(parents=True)
        with refused_by(BackupError):
            unpack_archive(io.BytesIO(gzip.compress(_with_checksums(data), 0)), root)
        assert list(root.parent.iterdir()) == [root]

    return Target(check, [_without_journal(archive.getvalue())])


def _without_journal(archive):
    """It would be nearly all of the bytes."""
    with (
        tarfile.open(fileobj=io.BytesIO(archive)) as whole,
        tarfile.open(fileobj=(small := io.BytesIO()), mode="w") as tar,
    ):
        for member in whole:
            if member.name != "journal.db":
                tar.addfile(member, whole.extractfile(member) if member.isreg() else None)
        return small.getvalue() + bytes(1024)


def _with_checksums(tar):
    blocks = [bytearray(tar[start : start + 512]) for start in range(0, len(tar), 512)]
    for block in blocks:
        if block[257:262] == b"ustar":
            block[148:156] = b"%06o\0 " % (sum(block[:148]) + 256 + sum(block[156:]))
    return b"".join(blocks)
