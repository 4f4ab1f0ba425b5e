"""Calls a host's HTTP API: over its Unix socket, or over the network with a token."""

import json
import os
import socket
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import wraps
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

import click

from frontend.cli.output import json_option, plain
from gateway.home import TOKEN_VARIABLE, Home
from gateway.version import MAX_BODY, PREFIX

Json = dict[str, Any]
Body = bytes | Iterator[bytes] | None
"""JSON, or the pieces of a file."""
TIMEOUT = 90.0
PAGE = 2_000
CERTIFICATE_VARIABLE = "OUTRIDER_CERT"
HINTS = {"no_host": " `outrider hosts` lists them."}


class Failure(click.ClickException):
    """Ends the command with status 1."""

    def __init__(self, reason: str, code: str = "") -> None:
        super().__init__(plain(reason))
        self.code = code


class Unreachable(Failure):
    pass


@contextmanager
def _answering() -> Iterator[None]:
    try:
        yield
    except (OSError, HTTPException) as error:
        raise Unreachable(f"The host did not answer: {error}", "cut") from None


class Api:
    def __init__(self, url: str | None, home: Home | None = None) -> None:
        self._home = home
        self.timeout = TIMEOUT
        self.url = url and url.rstrip("/")
        self._parts = urlsplit(self.url or "http://localhost")
        if self._parts.scheme not in ("http", "https") or not self._parts.hostname:
            raise click.BadParameter(f"{url!r} is not a URL such as http://127.0.0.1:7433", param_hint="--url")
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if url and not (token.isascii() and token.isprintable() and token):
            raise Failure(
                f"--url needs a token in ${TOKEN_VARIABLE}. `outrider token create NAME` on that host makes one."
            )
        self.headers = {"authorization": f"Bearer {token}"} if url else {}
        self._tls = _trust() if self._parts.scheme == "https" else None

    def get(self, path: str, /, **query: object) -> Any:
        return json.loads(self.get_json(path, **query))

    def get_json(self, path: str, /, **query: object) -> bytes:
        """Return the answer undecoded."""
        given = {name: value for name, value in query.items() if value is not None}
        with self.respond("GET", f"{path}?{urlencode(given, errors='replace')}") as response:
            return self._read_json(response)

    def post(self, path: str, **body: object) -> Any:
        return self._send("POST", path, body)

    def put(self, path: str, **body: object) -> Any:
        return self._send("PUT", path, body)

    def patch(self, path: str, **body: object) -> Any:
        return self._send("PATCH", path, body)

    def _send(self, method: str, path: str, body: Json) -> Any:
        try:
            return self.request(method, path, json.dumps(body, ensure_ascii=False).encode())
        except UnicodeEncodeError:
            raise Failure("A text or a folder's name is not valid UTF-8, which agents need.") from None

    def session_path(self, reference: str) -> str:
        if "/" in reference or not reference:
            reference = self.get("/find", session=reference)["id"]
        return f"/sessions/{quote(reference, errors='replace')}"

    def latest_item(self, path: str) -> int:
        """Return the id of a session's last item, or 0."""
        return max((int(item["id"]) for item in self.get(f"{path}/items", limit=1)["items"]), default=0)

    def items_after(self, path: str, after: int) -> Iterator[Json]:
        more = True
        while more:
            page = self.get(f"{path}/items", after=after, limit=PAGE)
            yield from page["items"]
            more = page["more"]
            after = page["items"][-1]["id"] if more else after

    def request(self, method: str, path: str, body: Body = None) -> Any:
        with self.respond(method, path, body) as response:
            return json.loads(self._read_json(response))

    @contextmanager
    def respond(self, method: str, path: str, body: Body = None) -> Iterator[HTTPResponse]:
        """Give a successful response, still to be read."""
        if isinstance(body, bytes) and len(body) > MAX_BODY:  # the host would close the connection while we still write
            raise Failure(f"This is larger than the limit of {MAX_BODY >> 20} MiB for a request.", "too_large")
        with closing(self._connect()) as connection:
            with _answering():
                kind = "application/octet-stream" if isinstance(body, Iterator) else "application/json"
                connection.request(
                    method, self._parts.path + PREFIX + path, body, {**self.headers, "content-type": kind}
                )
                response = connection.getresponse()
            if response.status != 200:
                problem = json.loads(self._read_json(response))
                raise Failure(problem["reason"] + HINTS.get(problem["code"], ""), problem["code"])
            yield response

    def _read_json(self, response: HTTPResponse) -> bytes:
        if response.getheader("content-type") != "application/json":
            raise Unreachable(
                f"{self.url} answered {response.status} {response.reason}, and not as an Outrider host does."
            )
        with _answering():
            return response.read()

    def socket_options(self, path: str) -> Json:
        """Return the arguments with which ``websockets`` connects to a socket route."""
        return {
            "uri": f"{(self.url or 'http://localhost').replace('http', 'ws', 1)}{PREFIX}{path}",
            "sock": None if self.url else self.local_socket(),
            "additional_headers": self.headers,
            "ssl": self._tls,
            "compression": None,
            "proxy": None,
        }

    def _connect(self) -> HTTPConnection:
        try:
            connection = (
                HTTPSConnection(self._parts.netloc, timeout=self.timeout, context=self._tls)
                if self._tls
                else HTTPConnection(self._parts.netloc, timeout=self.timeout)
            )
            if self.url:
                connection.connect()
            else:
                connection.sock = self.local_socket()
        except ssl.SSLCertVerificationError as error:
            raise Failure(
                f"The certificate of {self.url} is not trusted ({error.verify_message}). If it is self-signed, "
                f"set ${CERTIFICATE_VARIABLE} to a copy of tls-cert.pem from that host's home."
            ) from None
        except (OSError, HTTPException) as error:
            raise Unreachable(f"{self.url} cannot be reached: {error}") from None
        return connection

    def local_socket(self) -> socket.socket:
        home, local = self._home or Home.find(), socket.socket(socket.AF_UNIX)
        local.settimeout(self.timeout)
        try:
            local.connect(str(home.socket.resolve()))
        except OSError as error:
            local.close()
            cause = "" if isinstance(error, FileNotFoundError | ConnectionRefusedError) else f" ({error})"
            raise Unreachable(f"No host runs on {home.path}{cause}. Start one with `outrider serve`.") from None
        return local


def _trust() -> ssl.SSLContext:
    """Trust the certificate that the person names, or else the system's authorities."""
    file = os.environ.get(CERTIFICATE_VARIABLE) or None
    try:
        return ssl.create_default_context(cafile=file)
    except OSError as error:
        raise Failure(f"${CERTIFICATE_VARIABLE} names {file}, which is no usable certificate: {error}") from None


url_option = click.option("--url", metavar="URL", help=f"Use this host, with ${TOKEN_VARIABLE}, and not the local one.")


def with_api(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the API as its first argument. ``--url`` may stand before or after the command's name."""

    @url_option
    @wraps(command)
    def call(url: str | None, **options: object) -> None:
        try:
            command(Api(url or nearest_option(click.get_current_context(), "url")), **options)
        except KeyboardInterrupt:  # click's "Aborted!" would read as if the agent were
            click.echo("\nInterrupted. Whatever the host has begun goes on.", err=True)
            raise click.exceptions.Exit(1) from None

    return call


def listing(group: Callable[[], None]) -> Callable[..., None]:
    """Have a group that is given no command run its ``ls``, with ``--json`` and ``--url``."""

    @json_option
    @url_option
    @click.pass_context
    @wraps(group)
    def call(context: click.Context, /, **_: object) -> None:
        if isinstance(context.command, click.Group) and not context.invoked_subcommand:
            context.forward(context.command.commands["ls"])

    return call


def nearest_option(context: click.Context | None, name: str) -> str | None:
    """Return what a command was given for an option, or else what the nearest group above it was."""
    return (context.params.get(name) or nearest_option(context.parent, name)) if context else None
