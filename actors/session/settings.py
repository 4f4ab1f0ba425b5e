"""Carries the person's choices to the agent, one at a time, and again to each new run of it."""

from collections.abc import Mapping

from msgspec import Struct

from actors.session.agent import Agent
from actors.session.record import Record
from bus.messages import Ask, Refusal
from wrappers.harness import Harness
from wrappers.timeline.settings import NAMES, Applies, Change, Naming, Offer, SettingOption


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
    value: str | None


def describe_settings(record: Record, harness: Harness | None) -> SessionSettings:
    state = record.timeline.settings
    pending = pending_values(record)
    requested = {"model": record.model, **state.chosen, **pending}
    run = record.run if record.mode == "chat" else None
    settings = [
        Setting(
            id=offer.id,
            name=offer.name,
            options=offer.options,
            applies=offer.applies if run else "restart",
            requested=requested.get(offer.id),
            effective=_effective(record, offer),
            pending=offer.id in pending,
            refusal=state.refusals.get(offer.id),
        )
        for offer in state.offers
    ]
    for option in harness.launch_options if harness else ():
        wanted, given = state.at_launch.get(option.id), run.options.get(option.id) if run else None
        settings.append(
            Setting(option.id, option.name, option.options, "restart", wanted, given, wanted != given, None)
        )
    return SessionSettings(tuple(settings), applying=bool(run and state.sent))


def needs_restart(record: Record) -> bool:
    return bool(record.run and record.mode == "chat" and record.run.options != record.timeline.settings.at_launch)


def pending_values(record: Record) -> dict[str, str | None]:
    state = record.timeline.settings
    return {change.id: change.value for change in (state.sent, *state.due) if change}


def _effective(record: Record, offer: Offer) -> str | None:
    return getattr(record.timeline.facts, offer.id) if offer.id in NAMES else offer.effective


def choose_at_start(record: Record, harness: Harness, choices: Mapping[str, str]) -> None:
    """The agent has offered nothing yet, so whether it has such a setting shows only once it runs."""
    if choices and record.mode == "terminal":
        raise Refusal("wrong_mode", "An agent in a terminal takes no settings but the model. Change them there.")
    if "model" in choices and record.model:
        raise Refusal("bad_request", "The model is given twice.")
    for id, value in choices.items():
        _choose(record, harness, Change(id, value, required=True))


def choose(record: Record, harness: Harness, change: Change) -> None:
    state = record.timeline.settings
    if record.run and record.mode == "terminal":
        raise Refusal("wrong_mode", "The agent runs in a terminal. Change its settings there.")
    if change.id not in (offered := [setting.id for setting in describe_settings(record, harness).settings]):
        known = f"It offers: {', '.join(offered)}." if offered else "It has reported none."
        raise Refusal("unsupported", f"This agent has no setting {change.id!r}. {known}")
    if change.id == "model" and record.model:  # from now on it is a choice like any other
        state.chosen["model"], record.model = record.model, None
    _choose(record, harness, change)


def _choose(record: Record, harness: Harness, change: Change) -> None:
    state = record.timeline.settings
    option = next((option for option in harness.launch_options if option.id == change.id), None)
    if option is None:
        state.refusals.pop(change.id, None)
        state.due = [due for due in state.due if due.id != change.id]
        if change.value is not None or change.id in state.chosen or change.id in pending_values(record):
            state.due.append(change)
    elif change.value is None:
        state.at_launch.pop(change.id, None)
    elif option.takes(change.value):
        state.at_launch[change.id] = change.value
    else:  # the agent would not start
        values = ", ".join(each.value for each in option.options)
        raise Refusal("bad_request", f"{change.id} cannot be {change.value!r}. It takes values such as: {values}.")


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
    state.sent = state.naming = None
    # A resumed agent may remember a choice, and report it as if it were its own.
    chosen = {*state.chosen, *(["model"] if record.model else [])}
    state.defaults = {id: value for id, value in state.defaults.items() if id in chosen}
    return record.model


def apply_next(record: Record, agent: Agent) -> bool:
    """Send the next change that the agent can take. Return whether prompts must wait for its answer."""
    state, timeline = record.timeline.settings, agent.wrapper.timeline
    if record.mode != "chat" or not timeline.facts.ready or agent.is_ending:
        return False
    _write_title(record, agent)
    if state.sent is None:
        _observe(record)
        offered = {offer.id: offer.applies for offer in state.offers}
        if change := next((due for due in state.due if offered.get(due.id) == "now" or not timeline.in_turn), None):
            state.due.remove(change)
            state.sent = change
            if change.id not in offered:
                agent.wrapper.configured(f"It has no such setting. It offers: {', '.join(offered) or 'none'}.")
            elif change.value is None:
                agent.wrapper.unset(change.id)
            else:
                agent.wrapper.configure(change.id, change.value)
            return state.sent is not None or apply_next(record, agent)  # a wrapper may refuse on the spot
    return state.sent is not None


def _observe(record: Record) -> None:
    """Note the agent's own defaults, and that it has left plan mode, to which a resume must then not return."""
    state = record.timeline.settings
    for offer in state.offers:
        if offer.id not in state.chosen and not (offer.id == "model" and record.model):
            state.defaults.setdefault(offer.id, _effective(record, offer))
    if state.chosen.get("mode") == "plan" != record.timeline.facts.mode and "mode" not in pending_values(record):
        del state.chosen["mode"]


def _write_title(record: Record, agent: Agent) -> None:
    state, facts = record.timeline.settings, record.timeline.facts
    if record.title_is_chosen and record.title and facts.conversation and facts.capabilities.rename:
        naming = Naming(facts.conversation, record.title)
        if state.naming is None and naming != state.named:
            state.naming = naming
            agent.wrapper.rename(record.title)
