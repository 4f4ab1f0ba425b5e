"""The snapshot store, on real folders and repositories."""

import os
import shutil
import subprocess
import time
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.changes import survey
from actors.changes.stamp import stamp
from actors.changes.stores import Stores
from actors.git import Git
from bus.messages import Refusal
from tests.support.waiting import until


@pytest.fixture
def environment(tmp_path):
    (tmp_path / "person").mkdir()
    (tmp_path / "person/.gitconfig").write_text("[user]\nname = A\nemail = a@example.org\n")
    return {"PATH": os.environ["PATH"], "HOME": str(tmp_path / "person")}


@pytest.fixture
def stores(tmp_path, environment):
    (tmp_path / "state").mkdir()
    return Stores(tmp_path / "state/changes", environment)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


@pytest.fixture
def sh(folder, environment):
    return lambda script: subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, check=True)


def contents(folder):
    def describe(path):
        return os.readlink(path) if path.is_symlink() else (path.read_bytes(), path.stat().st_mode)

    paths = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(folder)): describe(path) for path in paths}


def test_every_kind_of_change_is_told_and_undone_without_touching_the_repository(stores, folder, sh, tmp_path):
    sh(r"""git init -q; seq 50 > moved; printf 'a\r\n$Id$\n' > text; echo x > tool; echo x > gone; echo x > swap
        printf '\0a' > binary; ln -s text link; chmod 600 text; git add .; git commit -qm first
        echo '* text eol=lf ident filter=trap diff=trap' > .gitattributes
        for key in filter.trap.clean filter.trap.smudge diff.trap.textconv core.fsmonitor; do
            git config --global $key "touch $HOME/ran"; git config $key "touch $HOME/ran"; done""")
    store, before = stores.of(str(folder)), contents(folder)
    first = store.snapshot()
    assert store.snapshot() == first
    sh(r"""mv moved here; printf 'b\r\n$Id$\n' > text; chmod +x tool; rm gone swap; printf '\0b' > binary
        ln -sf tool link; mkdir swap; echo 1 > swap/in; echo 2 > "$(printf ':odd\n\377*')" """)
    after, second = contents(folder), store.snapshot()

    files = {file.path: file for file in store.diff(first, second).files}
    assert (files["here"].status, files["here"].old_path) == ("renamed", "moved")
    assert (files["tool"].old.kind, files["tool"].new.kind, files["link"].new.kind) == ("file", "executable", "symlink")
    assert (files["binary"].binary, files["gone"].status, files[":odd\n\\xff*"].added) == (True, "deleted", 1)
    assert store.patch(files["text"].old.blob, files["text"].new.blob).text == "@@ -1,2 +1,2 @@\n-a\r\n+b\r\n $Id$\n"
    assert store.patch(None, files["swap/in"].new.blob).text == "@@ -0,0 +1 @@\n+1\n"

    preview = store.preview(first)
    assert contents(folder) == after
    assert store.restore(first) == preview
    assert contents(folder) == before
    store.restore(preview.present)
    assert contents(folder) == after
    assert not (tmp_path / "person/ran").exists()


names = st.lists(st.sampled_from(["a", "b", "-c\t\n*"]), min_size=1, max_size=3).map("/".join)
trees = st.dictionaries(names, st.sampled_from(["one\n", "two", "\0", None]), max_size=6)


@settings(max_examples=25)
@given(trees, trees)
def test_any_tree_is_restored_over_any_other(stores, folder, tmp_path, first, second):
    """None stands for a link to a folder outside."""
    store, outside = stores.of(str(folder)), tmp_path / "outside"
    outside.mkdir(exist_ok=True)
    states = []
    for tree in (first, second):
        shutil.rmtree(folder)
        folder.mkdir()
        for name, text in sorted(tree.items(), reverse=True):
            with suppress(IsADirectoryError, FileExistsError):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).symlink_to(outside) if text is None else (folder / name).write_text(text)
        states.append((store.snapshot(), contents(folder)))
    for snapshot, expected in states:
        store.restore(snapshot)
        assert (store.snapshot(), contents(folder)) == (snapshot, expected)
    assert not any(outside.iterdir())


def test_a_restore_leaves_alone_what_is_or_was_ignored(stores, folder, sh, tmp_path):
    (tmp_path / "outside").mkdir()
    sh("""git init -q; printf 'was\\nbuilt/\\n*.log\\n' > .gitignore; mkdir built linked logs
        for name in was becomes built/a linked/a logs/a.log blocked; do echo 1 > $name; done; git add linked""")
    store = stores.of(str(folder))
    first = store.snapshot()
    sh("""printf 'becomes\\nlinked\\n*.log\\n' > .gitignore; rm -r linked blocked; ln -s ../outside linked
        mkdir blocked; for name in was becomes built/a logs/new blocked/a.log; do echo 2 > $name; done""")
    restored = store.restore(first)
    assert [file.path for file in restored.diff.files] == [".gitignore", "logs/new"]
    assert restored.left_alone == ("becomes", "blocked", "built/a", "linked/a", "was")
    assert {(folder / name).read_text() for name in ("was", "becomes", "built/a", "blocked/a.log")} == {"2\n"}
    assert not any((tmp_path / "outside").iterdir())


def test_what_a_snapshot_holds(environment, folder, sh):
    sh("""git init -q; mkdir -p sub/state ~/.config/git; echo a > .gitignore; echo b > .git/info/exclude
        echo c > ~/.config/git/ignore; touch outer; cd sub; touch a b c plain forced state/secret; mkfifo pipe
        echo forced >> ../.gitignore; git add -f forced; truncate -s 17M huge
        for name in nested module; do git init -q $name; echo d > $name/.gitignore; touch $name/d $name/e; done
        git -C module add .; git -C module commit -qm first; git add module 2>/dev/null""")
    store = Stores(folder / "sub/state/changes", environment).of(str(folder / "sub"))
    full = store.snapshot()
    sh("cd sub; rm -rf a b c plain forced huge nested module")
    paths = {file.path for file in store.diff(store.snapshot(), full).files}
    assert paths == {"plain", "forced", "nested/.gitignore", "nested/e", "module/.gitignore", "module/e"}


@pytest.mark.parametrize(
    "making",
    [
        "mkdir -p a/b",
        "git init -q; echo a > .gitignore; mkdir -p a/b",
        "git init -q; mkdir -p a/b; echo node_modules > .gitignore",
        "git init -q; git commit -qm a --allow-empty; git worktree add -q a/b; echo node_modules >.git/info/exclude",
    ],
    ids=["no repository", "ignored folder", "untracked folder", "linked worktree"],
)
def test_other_kinds_of_folder(stores, folder, sh, making):
    sh(f"{making}; cd a/b; mkdir node_modules; touch node_modules/x")
    store = stores.of(str(folder / "a/b"))
    first = store.snapshot()
    sh("cd a/b; echo '*.o' > .gitignore; touch x.c x.o node_modules/y")
    assert {file.path for file in store.diff(first, store.snapshot()).files} == {".gitignore", "x.c"}


def test_limits_are_named(stores, folder, sh, tmp_path, monkeypatch):
    for home in ("/", str(tmp_path / "person")):
        with pytest.raises(Refusal, match="home folder"):
            stores.of(home)
    with pytest.raises(Refusal, match="git could not be run"):
        Stores(tmp_path / "other", {"PATH": "/nowhere"}).of(str(folder)).snapshot()
    store = stores.of(str(folder))
    empty = store.snapshot()
    sh("seq 200000 > long; touch b c")
    [*_, long] = store.diff(empty, store.snapshot()).files
    patch = store.patch(None, long.new.blob)
    assert (patch.cut, patch.text[-1], long.added) == (True, "\n", 200_000)
    monkeypatch.setattr(survey, "PLAIN_LIMITS", (3, 100))
    sh("seq 100 > b")
    with pytest.raises(Refusal, match="MiB to save"):
        store.snapshot()
    sh("touch d")
    with pytest.raises(Refusal, match="over 3 files"):
        store.snapshot()


def test_a_store_survives_a_crash_and_forgets_old_snapshots(stores, folder, sh, tmp_path):
    store = stores.of(str(folder))
    old = store.snapshot()
    [git_dir] = (tmp_path / "state/changes").glob("*/")
    (git_dir / "index.lock").touch()
    (git_dir / "index").write_text("torn")
    sh("echo 1 > a")
    new = store.snapshot()
    os.utime(git_dir / "refs/snapshots" / old, (0, 0))
    stores.expire()
    with pytest.raises(Refusal, match="no longer kept"):
        store.restore(old)
    sh("rm a")
    store.restore(new)
    assert (folder / "a").read_text() == "1\n"
    store.expire(time.time() + 1)
    assert not git_dir.exists()
    assert store.snapshot() == new


def test_git_is_spared_a_small_folder_only_while_nothing_changes(stores, folder, sh, monkeypatch):
    def settled_snapshot():
        until(lambda: stamp(str(folder), set()))
        return store.snapshot()

    sh("mkdir a skipped; echo 1 > a/file; echo 1 > skipped/file; echo skipped > .gitignore")
    store = stores.of(str(folder))
    seen = [settled_snapshot()]
    same_size_and_time = "cp -p a/file ../was; echo 2 > a/file; touch -r ../was a/file"
    for edit in (same_size_and_time, "chmod +x a/file", "mv a b", "> .gitignore", "echo 2 > skipped/file", "rm b/file"):
        assert settled_snapshot() == seen[-1]
        with monkeypatch.context() as patch:
            patch.delattr(Git, "run")
            assert store.snapshot() == seen[-1]
        sh(edit)
        seen.append(settled_snapshot())
    assert len(set(seen)) == len(seen)
