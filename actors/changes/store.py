"""One folder's snapshots, in a git directory with an index and objects of its own.

A snapshot is a commit without parents, whose message lists what it omits. The same folder gives the same id.
"""

import fcntl
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from actors.changes.diffs import MAX_LISTED, MAX_PATCH, Changes, parse_changes, parse_patch, shown, sum_up
from actors.changes.restoring import delete, permissions, permitted
from actors.changes.shapes import Difference, Patch, Restoration
from actors.changes.stamp import stamp
from actors.changes.survey import Survey
from actors.git import NO_FETCHING, Git
from bus.messages import Refusal

EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
ATTRIBUTES = "* -text -eol -filter -ident -working-tree-encoding !diff\n"
"""These outrank the folder's own, so bytes go in and come out unchanged."""
CONFIG = """\
[core]
compression = 1
protectNTFS = false
logAllRefUpdates = false
[index]
version = 4
[gc]
packRefs = false
"""
ISOLATED = {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1", "GIT_DEFAULT_REF_FORMAT": "files"}
COMMIT = "tree {tree}\nauthor Outrider <> 0 +0000\ncommitter Outrider <> 0 +0000\n\n{omitted}\n"


class Store:
    """Every method blocks, may be called from any thread, and fails with a ``Refusal``."""

    def __init__(self, folder: str, git_dir: Path, home: Path, git: Git, admit: Callable[[], None]) -> None:
        self._folder, self._git_dir, self._home, self._admit = folder, git_dir, home, admit
        self._persons_git = git.with_variables(**NO_FETCHING)
        self._git = Git({"PATH": git.environment.get("PATH", os.defpath), "GIT_DIR": str(git_dir), **ISOLATED})
        self._latest: tuple[int, str] | None = None
        """The snapshot that the index holds, after a hash of what it omits."""
        self._omitted: set[bytes] = set()
        self._stamp: int | None = None
        """Of the folder, from just before the latest snapshot."""

    def snapshot(self, keeping: str | None = None) -> str:
        """``keeping`` is an earlier one, which then expires no sooner than this."""
        with self._locked() as git:
            if keeping and (ref := self._refs / keeping).exists():
                ref.touch()
            present = stamp(self._folder, self._omitted)
            if self._latest and present is not None and present == self._stamp:
                return self._keep(self._latest[1])
            snapshot, self._stamp = self._snapshot(git), present
            return snapshot

    def diff(self, old: str, new: str) -> Difference:
        self._require(old, new)
        return Difference() if old == new else sum_up(self._changes(old, new, "--find-renames"))

    def patch(self, old_blob: str | None, new_blob: str | None) -> Patch:
        blobs = (f"{blob or EMPTY_BLOB}^{{blob}}" for blob in (old_blob, new_blob))
        done = self._git.run(self._git_dir, "diff", *blobs, "--", limit=MAX_PATCH)
        if done.returncode:
            raise Refusal("not_found", "No snapshot of this folder holds that version of a file.")
        return parse_patch(done.stdout)

    def preview(self, target: str) -> Restoration:
        """Take a snapshot, and say what ``restore`` would do."""
        with self._locked() as git:
            return self._plan(git, target)[0]

    def restore(self, target: str) -> Restoration:
        """Take a snapshot, then make the folder as ``target`` has it. One that was cut short can be repeated."""
        with self._locked() as git:
            restoration, changes = self._plan(git, target)
            root = os.fsencode(self._folder)
            aside = git.with_variables(GIT_INDEX_FILE=str(self._git_dir / "restore"))
            aside.output(self._folder, "read-tree", target)
            modes = permissions(root, changes)
            for path, change in changes.items():
                if not change.new:
                    delete(root, path)
            written = _joined(path for path, change in changes.items() if change.new)
            aside.output(self._folder, "checkout-index", "--force", "-z", "--stdin", stdin=written)
            for place, mode in modes.items():
                os.chmod(place, mode)
            return restoration

    def expire(self, before: float) -> None:
        """Drop the snapshots that were last taken before this time, and pack the others."""
        with self._locked():
            for ref in self._refs.iterdir():
                if ref.stat().st_mtime < before:
                    ref.unlink()
            self._latest = None
            if not any(self._refs.iterdir()):
                shutil.rmtree(self._git_dir)
                return
        self._git.output(self._git_dir, "gc", "--quiet", "--prune=1.hour.ago")  # spares a snapshot under way

    @property
    def _refs(self) -> Path:
        return self._git_dir / "refs" / "snapshots"

    def _require(self, *snapshots: str) -> None:
        if not all(snapshot.isalnum() and (self._refs / snapshot).exists() for snapshot in snapshots):
            raise Refusal("no_snapshot", "The snapshot is no longer kept.")

    @contextmanager
    def _locked(self) -> Iterator[Git]:
        """git inherits the lock. So whoever has it knows that a lock file of git's own was left by a dead one."""
        try:
            self._git_dir.parent.mkdir(exist_ok=True)
            with open(f"{self._git_dir}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                for stale in self._git_dir.glob("*.lock"):
                    stale.unlink()
                if not self._refs.exists():
                    self._create()
                yield replace(self._git, holding=(lock.fileno(),)).with_variables(GIT_WORK_TREE=self._folder)
        except OSError as error:
            raise Refusal("io_error", f"{error}.") from None

    def _create(self) -> None:
        self._admit()
        self._latest = None
        self._git.output(self._git_dir.parent, "init", "--quiet", "--bare", "--template=", "--object-format=sha1")
        with (self._git_dir / "config").open("a") as config:
            config.write(CONFIG)
        (self._git_dir / "info").mkdir(exist_ok=True)
        (self._git_dir / "info" / "attributes").write_text(ATTRIBUTES)
        self._git.output(self._git_dir, "hash-object", "-w", "--stdin")
        self._refs.mkdir()

    def _snapshot(self, git: Git) -> str:
        if not os.path.isdir(self._folder):
            raise Refusal("no_folder", f"The folder {self._folder} does not exist.")
        self._stamp = None
        with ThreadPoolExecutor(1) as beside:
            reading = beside.submit(self._read_index, git)
            survey = Survey(self._persons_git, self._folder, self._git_dir, self._home)
            known, touched = reading.result()
        fresh = survey.sift(known - touched)
        gone = known - survey.files
        omitted = json.dumps(sorted(map(os.fsdecode, survey.omitted)))
        if fresh or gone or not self._latest or self._latest[0] != hash(omitted):
            self._admit()
            self._latest = None
            self._latest = hash(omitted), self._commit(git, fresh, gone, omitted)
        self._omitted = survey.omitted
        return self._keep(self._latest[1])

    def _keep(self, snapshot: str) -> str:
        (self._git_dir / "ref").write_text(f"{snapshot}\n")
        (self._git_dir / "ref").replace(self._refs / snapshot)  # its time says when the snapshot was last taken
        return snapshot

    def _read_index(self, git: Git) -> tuple[set[bytes], set[bytes]]:
        """Return the files of the last snapshot, and those of them that may have changed."""
        try:
            known = git.fields(self._folder, "ls-files")
        except Refusal:  # torn by a power cut. It is only a cache.
            (self._git_dir / "index").unlink(missing_ok=True)
            self._latest, known = None, []
        return set(known), set(git.fields(self._folder, "diff-files", "--name-only") if known else ())

    def _commit(self, git: Git, fresh: list[bytes], gone: set[bytes], omitted: str) -> str:
        for paths, options in ((gone, ["--force-remove"]), (fresh, ["--add", "--remove", "--replace"])):
            update = ("update-index", *options, "-z", "--stdin")
            if paths and git.run(self._folder, *update, stdin=_joined(paths)).returncode:
                git.output(self._folder, *update, stdin=_joined(paths))  # a file may have shrunk while git read it
        [tree] = git.lines(self._folder, "write-tree", "--missing-ok")
        commit = COMMIT.format(tree=tree, omitted=omitted).encode()
        return git.lines(self._folder, "hash-object", "-t", "commit", "-w", "--stdin", stdin=commit)[0]

    def _changes(self, old: str, new: str, *options: str) -> Changes:
        fields = self._git.fields(self._git_dir, "diff-tree", "-r", "--raw", "--numstat", *options, old, new, "--")
        return parse_changes(fields)

    def _plan(self, git: Git, target: str) -> tuple[Restoration, Changes]:
        self._require(target)
        present = self._snapshot(git)
        omitted = json.loads(self._git.lines(self._git_dir, "cat-file", "commit", target)[-1])
        differing = self._changes(present, target)
        changes = permitted(os.fsencode(self._folder), differing, set(map(os.fsencode, omitted)))
        left_alone = tuple(shown(path) for path in differing if path not in changes)
        return Restoration(present, sum_up(changes), left_alone[:MAX_LISTED]), changes


def _joined(paths: Iterable[bytes]) -> bytes:
    return b"".join(path + b"\0" for path in paths)
