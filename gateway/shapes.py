"""The bodies and frames that exist only in the public API. The rest are the actors' own types."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from actors.accounts.shapes import AccountName
from actors.drafts.messages import Draft, DraftKey
from actors.fleet.messages import Label
from actors.plugins.news import News
from actors.session.frames import Cursor, Ops, Snapshot
from actors.session.summary import Session
from wrappers.harness import Mode
from wrappers.prompt import Identifier, Image
from wrappers.timeline.items import Answer

Word = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]+$(?!\n)", max_length=200)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
HostName = Annotated[str, Meta(pattern=r"^[^/]+$", max_length=63)]


class Body(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt field is an error, since ignoring it would do something else than was asked."""


class Problem(Struct, frozen=True):
    """Why a request was refused."""

    code: str
    reason: str


class Health(Struct, frozen=True):
    version: str


class AttachmentId(Struct, frozen=True):
    """Names an upload, whose whole reply may be given. ``host`` has it, and is by default the session's."""

    id: Identifier
    host: HostName | None = None


class PromptBody(Body, frozen=True):
    """A prompt. Sending the same ``id`` again has no further effect, so a retry is safe.

    With ``from_draft`` it is taken out of the session's draft, or the new-session form's, once it is accepted.
    """

    text: str
    id: Identifier | None = None
    images: tuple[Image, ...] = ()
    attachments: Annotated[tuple[AttachmentId, ...], Meta(max_length=100)] = ()
    steer: bool = False
    from_draft: bool = False


class OnHost(Body, frozen=True):
    host: HostName | None = None


class Needs(Body, frozen=True):
    """What a session needs of its host."""

    harness: Name
    cwd: str
    labels: tuple[Label, ...] = ()
    account: AccountName | None = None  # or a pool


class NewSession(Needs, frozen=True):
    """A session to start. Sending the same ``id`` again returns the session that it made.

    ``host`` is a name or ``auto``. By default it is the host that answers, or ``auto`` if there are labels.
    """

    prompt: PromptBody | None = None
    id: Identifier | None = None
    host: HostName | None = None
    model: Annotated[str, Meta(pattern=r"^[^\x00]+$", max_length=200)] | None = None
    title: Name | None = None
    mode: Mode | None = None  # by default, the harness's first
    worktree: bool = False
    settings: Annotated[dict[Word, Word], Meta(max_length=32)] = field(default_factory=dict)


class AnswerBody(Answer, frozen=True, forbid_unknown_fields=True):
    """``request`` is the id of a request item. It may be left out when only one is open."""

    request: Annotated[int, Meta(ge=0, le=2**31)] | None = None


class LoginLink(Struct, frozen=True):
    url: str


class Pairing(LoginLink, frozen=True):
    """A link for another device. With ``loopback_only``, no other device can reach this host.

    ``qr`` is the link's QR code with its margin, in rows where 1 is dark and 0 is light.
    """

    created: int
    expires: int
    loopback_only: bool
    qr: list[str]


class NewToken(Body, frozen=True):
    name: Name


class Login(Struct, frozen=True):
    """A browser's cookie or a script's token."""

    id: str
    kind: Literal["browser", "token"]
    name: str
    created: int
    used: int | None = None


class ListedLogin(Login, frozen=True, kw_only=True):
    """``current`` marks the caller's own. ``used`` is exact to a minute."""

    current: bool


class Token(Struct, frozen=True):
    """The secret is shown only here."""

    login: Login
    secret: str


# The WebSocket, from the client


class Watch(Body, frozen=True, tag="watch"):
    """Follow a session from a cursor, or from a snapshot if there is none or it cannot be honoured."""

    session: Identifier
    cursor: Cursor | None = None


class Unwatch(Body, frozen=True, tag="unwatch"):
    session: Identifier


class WatchList(Body, frozen=True, tag="watch_list"):
    """Follow the list of sessions."""


class WatchDraft(Body, frozen=True, tag="watch_draft"):
    """Follow a draft for as long as the socket is open."""

    key: DraftKey


class WatchConversations(Body, frozen=True, tag="watch_conversations"):
    """Be told whenever ``GET /conversations`` may answer differently, and once at the start."""


class WatchPlugins(Body, frozen=True, tag="watch_plugins"):
    """Be told whenever ``GET /plugins`` may answer differently, and once at the start."""


class WatchPluginNews(Body, frozen=True, tag="watch_plugin_news"):
    """Get plugins' notices, messages and statuses from now on. A client that has fallen behind misses them."""


class SendToPlugin(Body, frozen=True, tag="plugin_message"):
    """One of the messages that a plugin declares, for its server on ``host``."""

    plugin: Name
    name: Name
    data: Any = None
    host: HostName | None = None


ClientFrame = (
    Watch | Unwatch | WatchList | WatchDraft | WatchConversations | WatchPlugins | WatchPluginNews | SendToPlugin
)


# The WebSocket, to the client


class SessionList(Struct, frozen=True, tag="sessions"):
    """Summaries to add or replace; with ``whole``, they replace the list."""

    sessions: list[Session]
    whole: bool


class Refused(Struct, frozen=True, tag="refused"):
    """A frame was refused, or a watch cannot be served at present. A watch that exists resumes by itself."""

    code: str
    reason: str
    session: str | None = None


class ConversationsChanged(Struct, frozen=True, tag="conversations_changed"):
    """The stored conversations have changed, so ask again for those that are shown."""


class PluginsChanged(Struct, frozen=True, tag="plugins_changed"):
    """The list of plugins has changed, so ask for it again."""


ServerFrame = Ops | Snapshot | SessionList | Draft | Refused | ConversationsChanged | PluginsChanged | News
