"""The tool channel as an agent meets it: one server, with one tool that calls all of Outrider's."""

from collections.abc import Callable, Mapping

from msgspec import structs
from msgspec.structs import replace

from wrappers.harness import Channel, Harness, Launch, Start, Teach
from wrappers.timeline.items import Tool

Plan = Callable[[Start, Mapping[str, str]], Launch]

SERVER, TOOL = "outrider", "call"
PATH = "/mcp"
LONGEST_CALL_SECONDS = 7 * 24 * 3600
"""What an agent's own timeout is raised to, for our server alone."""
CUT = "The call was cut, as by a restart of Outrider. It may have taken effect, so look before you repeat it."
MAX_TITLE = 200
PROXIES = ("http_proxy", "https_proxy", "all_proxy")


def url_of(channel: Channel) -> str:
    return f"http://127.0.0.1:{channel.port}{PATH}"


def unchanged(launch: Launch, channel: Channel, start: Start, environment: Mapping[str, str]) -> Launch:
    """For an agent that its wrapper teaches, in the handshake."""
    return launch


def taught(harness: Harness, open_channel: Callable[[Start], Channel] | None) -> Harness:
    """Describe a harness as it runs with Outrider's tools, or without them if the channel is off."""
    if open_channel is None:
        terminal = harness.terminal and replace(harness.terminal, teach=None)
        return replace(harness, terminal=terminal, capabilities=structs.replace(harness.capabilities, tools=False))

    def joined(plan: Plan, teach: Teach | None) -> Plan:
        def launch(start: Start, environment: Mapping[str, str]) -> Launch:
            assert teach
            own, channel = plan(start, environment), open_channel(start)
            variables = _past_proxies(environment) | own.environment
            own = structs.replace(own, channel=channel, environment=variables, secrets=(*own.secrets, channel.token))
            return teach(own, channel, start, environment)

        return launch if teach else plan

    terminal = harness.terminal
    terminal = terminal and replace(terminal, launch=joined(terminal.launch, terminal.teach))
    return replace(harness, launch=joined(harness.launch, harness.teach), terminal=terminal)


def _past_proxies(environment: Mapping[str, str]) -> dict[str, str]:
    """A proxy must not be handed the token. Agents differ in which spelling they read first."""
    if not any(value for name, value in environment.items() if name.lower() in PROXIES):
        return {}
    spellings = (("no_proxy", "NO_PROXY"), ("NO_PROXY", "no_proxy"))
    exempt = {name: environment.get(name) or environment.get(other, "") for name, other in spellings}
    return {name: f"{hosts},127.0.0.1".lstrip(",") for name, hosts in exempt.items() if hosts != "*"}


def as_ours(call: Tool) -> Tool:
    """Show a call of our one tool as the tool that it names, with the gist of the arguments."""
    given = call.input or {}
    arguments = given.get("arguments")
    values = arguments.values() if isinstance(arguments, dict) else ()
    words = (given.get("tool", ""), *(value[:MAX_TITLE] for value in values if isinstance(value, str)))
    return structs.replace(call, name=SERVER, title=" ".join(" ".join(map(str, words)).split())[:MAX_TITLE])
