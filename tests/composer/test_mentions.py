import os
import subprocess

from hypothesis import given
from hypothesis import strategies as st

from actors.mentions.listing import list_files
from actors.mentions.matching import best_matches


def make(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()


def git(folder, *arguments):
    subprocess.run(["git", "-C", folder, *arguments], env={"PATH": os.defpath}, check=True, capture_output=True)


def test_a_repository_hides_ignored_files_and_runs_nothing(stand_in_host, tmp_path):
    project, ran, monitor = stand_in_host.project, tmp_path / "ran", tmp_path / "monitor"
    make(project, "src/main.py", "my notes.md", "build/main.o", "deleted main")
    (project / ".gitignore").write_text("build\n")
    monitor.write_text(f"#!/bin/sh\n: > {ran}\n")
    monitor.chmod(0o755)
    git(project, "init")
    git(project, "add", "src", "deleted main")
    git(project, "config", "core.fsmonitor", monitor)
    (project / "deleted main").unlink()

    assert stand_in_host.get("/mentions", cwd=str(project), text="main") == ["src/main.py"]
    assert stand_in_host.get("/mentions", cwd=str(project), text="MYno") == ["my notes.md"]
    assert not ran.exists()
    git(project, "ls-files", "--others")
    assert ran.exists(), "plain git should have run the monitor"
    assert stand_in_host.api.get("/mentions", params={"cwd": "/no/such"}).json()["code"] == "no_folder"


def test_any_other_folder_is_walked(tmp_path):
    make(tmp_path, "a/b/deep", "top", "全角\u3000空白", "node_modules/noise", "line\nbreak")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert sorted(list_files(str(tmp_path), {"PATH": os.defpath})) == ["a/b/deep", "loop", "top", "全角\u3000空白"]


def test_a_fit_in_the_name_and_in_one_piece_is_best():
    ranked = ["deep/down/app.py", "wrapper.py", "apps/x.py", "a_p_p.py", "a/p/p"]
    assert best_matches(["other", *reversed(ranked)], "App", 10) == ranked


@given(st.text("ab/.^]\\-[ *"), st.text("ab/.^]\\-[ *", max_size=4))
def test_a_path_fits_exactly_if_it_has_the_letters_in_order(path, typed):
    letters = iter(path)
    assert best_matches([path], typed, 1) == ([path] if all(letter in letters for letter in typed) else [])
