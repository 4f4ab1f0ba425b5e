"""``outrider service``."""

import fcntl
import os
import subprocess
import sys
from contextlib import suppress

import click

from frontend.cli.api import Api, Failure, Unreachable
from frontend.cli.managers import MANAGERS, Job, Manager, Systemd, why_fails
from frontend.cli.serve import bus_option, listen_option, name_option, serve_command, tls_options
from frontend.cli.waiting import within
from gateway.config import load_config
from gateway.home import Home, StartupError

START_SECONDS = 30
STOP_SECONDS = 5

manager_option = click.option(
    "--manager",
    type=click.Choice(list(MANAGERS)),
    default="launchd" if sys.platform == "darwin" else "systemd",
    show_default=True,
    callback=lambda context, option, name: MANAGERS[name](),
)


@click.group()
def service() -> None:
    """Have systemd or launchd keep a host running."""


@service.command()
@listen_option
@bus_option
@name_option
@tls_options
@manager_option
@click.option("--print", "only_print", is_flag=True, help="Print the file, and change nothing.")
@click.option("--no-linger", is_flag=True, help="Let systemd end the host and its agents at your last logout.")
@click.option("--or-detach", is_flag=True, help="Without a service manager, start the host in the background.")
def install(manager: Manager, only_print: bool, no_linger: bool, or_detach: bool, **options: str | None) -> None:
    """Run `serve` as your own service, with this PATH and home. Its agents outlive every restart."""
    job = Job(serve_command(options), Home.find(), os.environ.get("PATH", os.defpath))
    for text in (*job.command, *job.environment.values()):
        if not text.isprintable():
            raise Failure(f"A service's file cannot hold {text!a}: it has a control character, or is not UTF-8.")
    if only_print:
        return click.echo(manager.describe(job), nl=False)
    absence = why_fails(*manager.probe)
    if absence and not or_detach:
        raise Failure(f"No service manager runs for you here ({absence}). --or-detach starts a host without one.")
    try:
        load_config(job.home.config)
        job.home.path.mkdir(0o700, parents=True, exist_ok=True)
        return _detach(job) if absence else _install(manager, job, linger=not no_linger)
    except (StartupError, OSError) as error:
        raise Failure(str(error)) from None


@service.command()
@manager_option
def uninstall(manager: Manager) -> None:
    """Stop the service and remove it. Its agents go on, and its home stays."""
    if not manager.file.exists():
        raise Failure(f"No service is installed: there is no {manager.file}.")
    _remove(manager, Home.find())
    click.echo(f"Removed {manager.file}. Agents that were running go on.")


def _install(manager: Manager, job: Job, linger: bool) -> None:
    if manager.file.exists():
        _remove(manager, job.home)
    _check_home_is_free(job.home)
    manager.file.parent.mkdir(parents=True, exist_ok=True)
    manager.file.write_text(manager.describe(job), "utf-8")
    manager.start()
    if not within(START_SECONDS, _host_answers):
        raise Failure(f"{manager.file} is installed, but the host does not start. See {manager.logs(job)}.")
    click.echo(f"Installed {manager.file}, and the host runs. `outrider url` prints a login link.")
    if linger and isinstance(manager, Systemd) and (why := why_fails("loginctl", "--no-ask-password", "enable-linger")):
        click.echo(
            f"At your last logout, systemd will end the host and its agents ({why}). "
            "To prevent that, run `sudo loginctl enable-linger $USER`.",
            err=True,
        )


def _remove(manager: Manager, home: Home) -> None:
    if manager.mention(home) not in manager.file.read_text("utf-8"):
        raise Failure(f"{manager.file} serves another home than {home.path}. Uninstall it with that OUTRIDER_HOME.")
    manager.remove()


def _detach(job: Job) -> None:
    _check_home_is_free(job.home)
    with job.log.open("a") as log:
        host = subprocess.Popen(
            job.command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True
        )
    within(START_SECONDS, lambda: host.poll() is not None or _host_answers())
    if not _host_answers():
        last_line = job.log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise Failure(f"The host does not start. {job.log} ends with: {last_line}")
    click.echo(
        f"There is no service manager, so the host runs detached (pid {host.pid}, log {job.log}). "
        "Nothing starts it again after a crash or a reboot."
    )


def _check_home_is_free(home: Home) -> None:
    if not within(STOP_SECONDS, lambda: _is_free(home)):
        raise Failure(f"A host (pid {home.lock.read_text()}) already runs on {home.path}. End it first; agents go on.")


def _is_free(home: Home) -> bool:
    """A host that is ending holds the lock for longer than it answers."""
    with home.lock.open("a") as lock, suppress(BlockingIOError):
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    return False


def _host_answers() -> bool:
    with suppress(Unreachable):
        return bool(Api(None).get("/hosts"))
    return False
