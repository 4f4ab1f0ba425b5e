"""Where a host keeps its state. The CLI imports this too, so it imports little."""

import os
from pathlib import Path

HOME_VARIABLE, TOKEN_VARIABLE = "OUTRIDER_HOME", "OUTRIDER_TOKEN"


class StartupError(Exception):
    """A host cannot start, for a reason that the person can mend."""


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "config.toml"
        self.lock = path / "host.lock"
        self.socket = path / "host.sock"
        self.output = path / "host.log"
        self.loop_stack = path / "loop-stack.txt"
        self.journal = path / "journal.db"
        self.catalogue = path / "catalogue.db"
        self.logins = path / "logins.json"
        self.accounts = path / "accounts.json"
        self.credentials = path / "accounts"
        self.push = path / "push.json"
        self.certificate = path / "tls-cert.pem"
        self.certificate_key = path / "tls-key.pem"
        self.fleet = path / "fleet.json"
        self.membership = path / "membership.json"
        self.remembered = path / "remembered"
        self.drafts = path / "drafts"
        self.attachments = path / "attachments"
        self.logs = path / "logs"
        self.runs = path / "runs"
        self.terminals = path / "terminals"
        self.guard = path / "guard"
        self.jobs = path / "jobs"
        self.keeper_choice = path / "keeper.json"
        self.keeper = path / "keeper"
        self.quota = path / "quota.json"
        self.uploads = path / "uploads"
        self.worktrees = path / "worktrees"
        self.changes = path / "changes"
        self.backups = path / "backups"
        self.budgets = path / "budgets.json"
        self.workflows = path / "workflows.db"
        self.prices = path / "prices.toml"
        self.search = path / "search"
        self.tool_port = path / "tools.port"
        self.published = path / "published"
        self.plugins = path / "plugins"
        self.plugin_secrets = path / "plugin-secrets.json"
        self.ballast = path / "ballast"

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get(HOME_VARIABLE):
            return cls(Path(chosen).expanduser().resolve())
        from platformdirs import user_state_path

        return cls(user_state_path("outrider").resolve())

    def claim(self) -> None:
        """Make the home, and become its only host for as long as this process lives."""
        import fcntl

        try:
            self.runs.mkdir(parents=True, exist_ok=True)
            self.path.chmod(0o700)
            descriptor = os.open(self.lock, os.O_RDWR | os.O_CREAT, 0o600)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StartupError(f"Another host (pid {self.lock.read_text()}) already runs on {self.path}.") from None
        except OSError as error:
            raise StartupError(f"The home {self.path} cannot be used: {error.strerror}.") from None
        os.ftruncate(descriptor, 0)
        os.write(descriptor, str(os.getpid()).encode())
