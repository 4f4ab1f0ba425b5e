"""Makes a home from an archive. It is built beside the old one, and takes its place only once it is whole."""

import gzip
import os
import shutil
import tarfile
import time
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, BinaryIO

import msgspec

from actors.journal.schema import migrate
from actors.storage import UnusableFile
from gateway.backup.contents import END, FORMAT, MANIFEST, NOT_DATA, BackupError, Manifest, kind_of
from gateway.home import Home
from wrappers.process.held_lock import HeldLock

MAX_MANIFEST = 64 * 1024


def restore_archive(home: Home, source: BinaryIO, *, replace: bool) -> tuple[Manifest, Path | None]:
    """Return the archive's manifest, and where the old home now is if it held anything."""
    home.claim()
    if living := sorted(run.stem for run in home.runs.iterdir() if HeldLock(run / "alive").is_held()):
        raise BackupError(f"Agents still run on {home.path}. Start its host, and close: {', '.join(living)}.")
    if any(HeldLock(lock).is_held() for lock in home.guard.glob("helpers/*/run/alive")):
        raise BackupError(f"Helper daemons still run on {home.path}. Start its host, and stop them.")
    if any(HeldLock(lock).is_held() for lock in home.jobs.glob("runs/*/alive")):
        raise BackupError(f"Jobs still run on {home.path}. Start its host, and stop them.")
    held = sorted(entry.name for entry in home.path.iterdir() if kind_of(entry.name) != "transient")
    if held and not replace:
        raise BackupError(f"{home.path} already holds {', '.join(held)}. With --replace, it is moved aside.")
    if home.path.is_mount():
        raise BackupError(f"{home.path} is a mount point, which cannot be replaced. Use a folder in it as the home.")
    with TemporaryDirectory(prefix=f".{home.path.name}-restoring-", dir=home.path.parent) as scratch:
        staged = Home(Path(scratch, "new"))
        staged.claim()
        manifest = unpack_archive(source, staged.path)
        _check_journal(staged)
        for name in held:
            if kind_of(name) == "credential":  # so that the host stays in its fleet, and its people logged in
                shutil.copy2(home.path / name, staged.path / name)
        os.sync()
        aside = _free_name(home.path) if held else Path(scratch, "old")
        home.path.rename(aside)
        try:
            staged.path.rename(home.path)
        except BaseException:
            aside.rename(home.path)
            raise
    return manifest, aside if held else None


def _free_name(home: Path) -> Path:
    return home.with_name(f"{home.name}.before-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}")


def _check_journal(staged: Home) -> None:
    if not staged.journal.is_file():
        raise BackupError("The archive holds no journal.")
    try:
        migrate(staged.journal)
    except UnusableFile as error:
        raise BackupError(str(error).replace(str(staged.journal), "The archive's journal")) from None


def unpack_archive(source: BinaryIO, root: Path) -> Manifest:
    try:
        with gzip.GzipFile(fileobj=source, mode="rb") as packed, tarfile.open(fileobj=packed, mode="r|") as archive:
            manifest = _read_manifest(archive)
            links: dict[Path, str] = {}
            while (member := archive.next()) and member.name != END:
                path = _place_of(member, root)
                if member.issym():
                    links[path] = member.linkname
                elif member.isdir():
                    path.mkdir(0o700, exist_ok=True)
                else:
                    _write(path, member, _content(archive, member))
            if member is None:
                raise EOFError("its last part is missing")
            while packed.read(MAX_MANIFEST):  # gzip compares its checksum at the end
                pass
        _link(links, root)
    except (EOFError, tarfile.TarError, gzip.BadGzipFile, zlib.error, ValueError, OverflowError) as error:
        raise BackupError(f"The archive is cut short or damaged, or is no backup of Outrider's: {error}.") from None
    return manifest


def _read_manifest(archive: tarfile.TarFile) -> Manifest:
    member = archive.next()
    if member is None or member.name != MANIFEST:
        raise ValueError("it has no manifest")
    manifest = msgspec.json.decode(_content(archive, member).read(MAX_MANIFEST), type=Manifest)
    if manifest.format > FORMAT:
        raise BackupError(
            f"The archive has format {manifest.format}, and this Outrider reads up to {FORMAT}. Upgrade Outrider."
        )
    return manifest


def _place_of(member: tarfile.TarInfo, root: Path) -> Path:
    parts = PurePosixPath(member.name).parts
    if not parts or ".." in parts or kind_of(parts[0]) != "data" or "/".join(parts[:2]) in NOT_DATA:
        raise BackupError(f"The archive holds {member.name!r}, which is no part of a home's data.")
    path = root.joinpath(*parts)
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    return path


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    if not member.isreg() or (content := archive.extractfile(member)) is None:
        raise BackupError(f"The archive holds {member.name!r}, which is a hard link or a special file.")
    return content


def _write(path: Path, member: tarfile.TarInfo, content: IO[bytes]) -> None:
    with path.open("xb") as file:
        shutil.copyfileobj(content, file)
    path.chmod(member.mode & 0o755 | 0o400)
    os.utime(path, (member.mtime, member.mtime))  # what expires does so by this


def _link(links: dict[Path, str], root: Path) -> None:
    """Links come last, and every folder is a real one by then, so nothing is ever written through one."""
    for path, target in links.items():
        with suppress(FileExistsError):  # other members lie behind it, which is refused below
            path.symlink_to(target)
    for path in links:
        entry = root / path.relative_to(root).parts[0]
        if path == entry or not path.is_symlink() or not Path(os.path.realpath(path)).is_relative_to(entry):
            raise BackupError(
                f"The archive holds {str(path.relative_to(root))!r}, a link that leads out of its folder."
            )
