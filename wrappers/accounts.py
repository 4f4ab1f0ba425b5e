"""What a harness must say for its agent to run under one of several accounts."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from wrappers.harness import Harness, Launch, Start, Terminal

DEFAULT_ACCOUNT = "default"
"""The agent's own login, or whatever else it finds by itself."""


def owning_host(account: str, host: str) -> str | None:
    """Accounts of one name and harness share a quota on all hosts, except that each host's default is its own."""
    return host if account == DEFAULT_ACCOUNT else None


@dataclass(frozen=True)
class Credential:
    """An account's private folder, and its API key unless it is a login."""

    folder: Path
    key_file: Path | None = None
    key: str | None = field(default=None, repr=False)
    provider: str | None = None


class Isolation(ABC):
    """How one agent is given other credentials, while all else that it keeps stays shared."""

    inherited: ClassVar[tuple[str, ...]] = ()
    """Variables with which the host's environment would override an account."""
    needs_provider: ClassVar[bool] = False
    """The agent serves many model providers, and an account is with one of them."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment

    @abstractmethod
    def enter(self, launch: Launch, credential: Credential) -> Launch:
        """Prepare the account's folder, and return the launch as changed to use it."""

    def obstacle(self, *, login: bool, cwd: str | None = None) -> str | None:
        """Say why a login, or else a key, would not be what the agent uses."""
        return None

    def login_arguments(self, credential: Credential) -> tuple[str, ...]:
        raise NotImplementedError

    def is_logged_in(self, folder: Path) -> bool:
        """Judge by whether a file exists. A token is never read."""
        raise NotImplementedError


def under(harness: Harness, isolation: Isolation, credential: Credential, *, logging_in: bool = False) -> Harness:
    """Describe a harness as it runs under an account. With ``logging_in``, its terminal is the login command."""

    def entered(launch: Launch) -> Launch:
        launch = isolation.enter(replace(launch, withheld=isolation.inherited), credential)
        return replace(launch, secrets=(*launch.secrets, credential.key)) if credential.key else launch

    def chat(start: Start, environment: Mapping[str, str]) -> Launch:
        return entered(harness.launch(start, environment))

    def own_interface(start: Start, environment: Mapping[str, str]) -> Launch:
        assert harness.terminal
        return entered(harness.terminal.launch(start, environment))

    def login(start: Start, environment: Mapping[str, str]) -> Launch:
        return replace(entered(Launch()), arguments=isolation.login_arguments(credential))

    if logging_in:
        return replace(harness, terminal=Terminal(launch=login))
    return replace(harness, launch=chat, terminal=harness.terminal and replace(harness.terminal, launch=own_interface))


def with_variables(launch: Launch, **variables: str) -> Launch:
    return replace(launch, environment={**launch.environment, **variables})


def write_private(path: Path, text: str) -> None:
    """An agent that starts meanwhile finds the old content or the new."""
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(text)
    os.replace(draft.name, path)


def mirror(shared: Path, folder: Path, *, private: Iterable[str], files: Iterable[str] = ()) -> None:
    """Fill a folder with links to the entries of another, except those that match ``private``.

    ``files`` are linked before they exist, so that the agent creates them in the shared folder.
    """
    shared.mkdir(parents=True, exist_ok=True)
    folder.mkdir(parents=True, exist_ok=True)
    for name in {*os.listdir(shared), *files}:
        if not any(fnmatchcase(name, pattern) for pattern in private):
            with suppress(FileExistsError):
                (folder / name).symlink_to(shared.absolute() / name)


def make_folders(parent: Path, names: Iterable[str]) -> None:
    """An agent cannot create a folder through a link that leads nowhere."""
    for name in names:
        (parent / name).mkdir(parents=True, exist_ok=True)
