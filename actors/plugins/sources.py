"""Fetches a plugin from a folder, a zip, a git repository or a release."""

import re
import time
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from actors.git import Git, complaint
from bus.messages import Refusal
from wrappers.plugin.manifest import MAX_BYTES, BadPlugin
from wrappers.plugin.package import TOO_LARGE, Package, read_package, read_zip

FETCH_SECONDS = 120
SILENCE_SECONDS = 30
LOOPBACK = ("localhost", "127.0.0.1", "::1")
BOUNDED = ("sh", "-c", f'ulimit -c 0 && ulimit -f {2 * MAX_BYTES // 512} && exec "$@"', "sh")
"""git has no limit of its own on what it fetches or unfolds."""

_SCP_LIKE = re.compile(r"\w[\w.-]*@\w[\w.-]*:(?!-)")
_REF = re.compile(r"\w[\w./+@-]*")
_RELEASE = re.compile(r"/releases/download/(.+)/[^/]+$|/-/releases/(?!permalink/)([^/]+)/downloads/")
"""As GitHub and Forgejo have it, and as GitLab does."""


def fetch(source: str, git: Git) -> Package:
    if source.startswith(("/", "~/")):
        return read_package(Path(source).expanduser())
    url, _, ref = source.removeprefix("git+").partition("#")
    if _SCP_LIKE.match(url):
        return _clone(url, "ssh", ref, git)
    _check_url(url, ("https", "ssh", "file"), ("http", "git"))
    scheme, _, path, *_ = urlsplit(url)
    is_asset = source.startswith("http") and (path.endswith(".zip") or _RELEASE.search(path))
    return _download(url) if is_asset else _clone(url, scheme, ref, git)


def _check_url(url: str, anywhere: tuple[str, ...], on_loopback: tuple[str, ...]) -> None:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise BadPlugin(f"This is not a URL: {error}.") from None
    if not url.startswith(tuple(f"{scheme}://" for scheme in anywhere + on_loopback)) or parts.netloc.startswith("-"):
        raise BadPlugin("A source is an absolute path on the host, a git URL, or the https URL of a zip.")
    if parts.scheme in on_loopback and parts.hostname not in LOOPBACK:
        raise BadPlugin(f"Anyone on the way could change a plugin that comes by {parts.scheme}. Use https.")
    if parts.password or (parts.username and parts.scheme != "ssh"):
        raise BadPlugin("A source is stored and shown, so it may hold no login. Use ssh or git's credential helper.")


def _clone(url: str, scheme: str, ref: str, git: Git) -> Package:
    """Nothing is checked out, and submodules are left alone."""
    if ref and not _REF.fullmatch(ref):
        raise BadPlugin(f"{ref[:100]!r} is not the name of a branch, a tag or a commit.")
    variables = {"GIT_ALLOW_PROTOCOL": f"https:ssh:{scheme}", "GIT_TERMINAL_PROMPT": "0"}
    git = Git({**git.environment, **variables}, FETCH_SECONDS / 2, under=BOUNDED)
    with TemporaryDirectory() as folder:
        git.output(folder, "init", "--bare", "--template=")
        try:
            git.output(folder, "fetch", "--keep", "--quiet", "--depth=1", "--no-tags", "--", url, ref or "HEAD")
        except Refusal:
            if any(pack.stat().st_size > MAX_BYTES for pack in Path(folder).glob("objects/pack/*")):
                raise BadPlugin(TOO_LARGE) from None
            raise
        packed = git.run(folder, "archive", "--format=zip", "FETCH_HEAD", limit=MAX_BYTES + 1)
    if packed.returncode and len(packed.stdout) <= MAX_BYTES:
        raise BadPlugin(f"git archive failed: {complaint(packed)}")
    package = read_zip(packed.stdout)
    if re.fullmatch(r"v?\d+\.\d+\.\d+", ref):
        _check_tag(ref, package)
    return package


class _Redirects(HTTPRedirectHandler):
    """Keeps the way, since the link to a latest release leads through its tag."""

    def __init__(self, url: str) -> None:
        self.urls = [url]

    def redirect_request(self, *arguments: Any) -> Request | None:
        url = arguments[-1]
        _check_url(url, ("https",), ("http",) if self.urls[-1].startswith("http:") else ())
        self.urls.append(url)
        return super().redirect_request(*arguments)


def _download(url: str) -> Package:
    redirects, content, deadline = _Redirects(url), bytearray(), time.monotonic() + FETCH_SECONDS
    try:
        with build_opener(redirects).open(url, timeout=SILENCE_SECONDS) as response:
            while len(content) <= MAX_BYTES and (chunk := response.read1(1 << 16)):
                content += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {FETCH_SECONDS} s")
    except (OSError, HTTPException, ValueError) as error:
        raise BadPlugin(f"{url} could not be fetched: {error}.") from None
    package = read_zip(bytes(content))
    for each in redirects.urls:
        if release := _RELEASE.search(urlsplit(each).path):
            _check_tag(unquote(release[1] or release[2]), package)
    return package


def _check_tag(tag: str, package: Package) -> None:
    version = package.manifest.version
    if tag.removeprefix("v") != version:
        raise BadPlugin(f"The tag {tag[:100]!r} does not match the plugin's version, which is {version}.")
