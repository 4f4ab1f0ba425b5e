"""Real git repositories."""

import os
import subprocess


def git(folder, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments]
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).strip()


def commit(folder, name, text="text"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text)
    git(folder, "add", name)
    git(folder, "commit", "-m", f"Add {name}")


def make_repository(folder):
    git(folder, "init", "-b", "main")
    commit(folder, "src/app.txt")


def make_published_repository(folder):
    """Return the bare repository that is its ``origin``."""
    make_repository(folder)
    git(folder, "config", "user.name", "The Person")
    git(folder, "config", "user.email", "person@example.org")
    git(folder, "init", "--bare", "-b", "main", remote := folder.with_name("remote.git"))
    git(folder, "remote", "add", "origin", remote)
    git(folder, "push", "--quiet", "origin", "main")
    return remote
