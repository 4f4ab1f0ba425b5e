"""Carries the person's choices to the agent, one at a time, and again to each new run of it."""

from msgspec import Struct

from actors.session.agent import Agent
from actors.session.record import Record
from bus.messages import Ask, Refusal
from wrappers.timeline.settings import NAMES, Applies, Change, SettingOption


class Setting(Struct, frozen=True):
    """``requested`` is the person's choice, and ``effective`` what the agent last reported.

    While it is ``pending``, the agent has yet to take the choice. ``refusal`` says why it did not take the last one.
    """

    id: str
    name: str
    options: tuple[SettingOption, ...]
    applies: Applies
    requested: str | None
    effective: str | None
    pending: bool
    refusal: str | None


class SessionSettings(Struct, frozen=True):
    """``applying`` says that the agent has been sent a change, and has not answered."""

    settings: tuple[Setting, ...]
    applying: bool


class ReadSettings(Ask[SessionSettings], frozen=True):
    pass


class Configure(Ask[SessionSettings], frozen=True):
    id: str
    value: str


def describe_settings(record: Record) -> SessionSettings:
    state, facts = record.timeline.settings, record.timeline.facts
    pending = {change.id: change.value for change in (state.sent, *state.due) if change}
    requested = {"model": record.model, **state.chosen, **pending}
    chatting = record.run and record.mode == "chat"
    settings = tuple(
        Setting(
            id=offer.id,
            name=offer.name,
            options=offer.options,
            applies=offer.applies if chatting else "restart",
            requested=requested.get(offer.id),
            effective=getattr(facts, offer.id) if offer.id in NAMES else offer.effective,
            pending=offer.id in pending,
            refusal=state.refusals.get(offer.id),
        )
        for offer in state.offers
    )
    return SessionSettings(settings, applying=bool(chatting and state.sent))


def choose(record: Record, change: Change) -> None:
    state = record.timeline.settings
    if record.run and record.mode == "terminal":
        raise Refusal("wrong_mode", "The agent runs in a terminal. Change its settings there.")
    if change.id not in (offered := [offer.id for offer in state.offers]):
        known = f"It offers: {', '.join(offered)}." if offered else "It has reported none."
        raise Refusal("unsupported", f"This agent has no setting {change.id!r}. {known}")
    if change.id == "model" and record.model:  # from now on it is a choice like any other
        state.chosen["model"], record.model = record.model, None
    state.refusals.pop(change.id, None)
    state.due = [*(due for due in state.due if due.id != change.id), change]


def requested_model(record: Record) -> str | None:
    return record.timeline.settings.chosen.get("model", record.model)


def prepare_run(record: Record) -> str | None:
    """Make every choice due again, and return the model to launch with.

    A chat gets a chosen model as a change, since an agent survives refusing that.
    """
    if record.mode == "terminal":
        return requested_model(record)
    state = record.timeline.settings
    accepted = [Change(id, value) for id, value in state.chosen.items()]
    changes = [change for change in (*accepted, state.sent, *state.due) if change]
    last_of_each = list(dict.fromkeys(reversed(changes)))[::-1]
    state.due = sorted(last_of_each, key=lambda change: change.id != "model")  # efforts depend on the model
    state.sent = None
    return record.model


def apply_next(record: Record, agent: Agent) -> bool:
    """Send the next change that the agent can take. Return whether prompts must wait for its answer."""
    state, timeline = record.timeline.settings, agent.wrapper.timeline
    if record.mode != "chat" or not timeline.facts.ready or agent.is_ending:
        return False
    if state.sent is None:
        at_once = {offer.id for offer in state.offers if offer.applies == "now"}
        if change := next((due for due in state.due if due.id in at_once or not timeline.in_turn), None):
            state.due.remove(change)
            state.sent = change
            agent.wrapper.configure(change.id, change.value)
            return state.sent is not None or apply_next(record, agent)  # a wrapper may refuse on the spot
    return state.sent is not None
