"""Says in plain words what a plugin is and may do."""

import shlex
from collections.abc import Iterable, Mapping

from frontend.cli.api import Json
from frontend.cli.output import one_line

Facts = Mapping[str, Iterable[str]]

LEVELS = {
    "declarative": "it is only data, and has no code of its own",
    "sandboxed": "its pages see the files and items that they show, but cannot reach your login, the API or the page",
    "trusted": "its module runs in the page itself, and can do all that you can, whatever its capabilities",
    "server": "it runs a program of its own",
    "harness": "it sees all that its agent is told and says, and decides what you are shown of that",
}
CAPABILITIES = {
    "settings": "read its own settings",
    "storage": "keep data of its own",
    "sessions.read": "list your sessions and read their conversations",
    "sessions.prompt": "send prompts to your agents, which act on them",
    "notices": "show you notices",
    "theme": "know the page's colours",
    "network": "use the network, and so send away whatever it can read",
    "files.read": "read all your files outside Outrider's home, keys and passwords among them",
    "files.write": "read, change and delete all your files outside Outrider's home, and so get out of its confinement",
    "sockets": "talk to the system's services through /run, some of which can start any command",
    "address": "learn where Outrider listens, and give it a further address, which is behind the login too",
}
CONFINEMENT = {
    True: "confined: it reaches only the files and the network that its capabilities name",
    False: "NOT confined: it can use your files and the network as you can, whatever its capabilities",
}
NAMED_BY = ("id", "name", "keys", "path", "command")


def layout(manifest: Json, facts: Facts) -> str:
    """No value can begin a line, so a plugin cannot pass its own words off as a fact."""
    lines = [f"{manifest['id']} {manifest['version']}"]
    for label, values in facts.items():
        lines += [f"  {'' if index else label:<14}{value}" for index, value in enumerate(filter(None, values))]
    return "\n".join(map(one_line, lines))


def manifest_facts(manifest: Json, trust: list[str]) -> Facts:
    contributes, permits = manifest.get("contributes", {}), manifest.get("capabilities", [])
    commands = {"its server": manifest.get("server")}
    commands |= {f"the agent {each['id']}, unconfined": each["command"] for each in contributes.get("harnesses", [])}
    return {
        "Name": [in_english(manifest, manifest.get("name", ""))],
        "Its own words": [in_english(manifest, manifest.get("description", ""))],
        "Adds": [_contribution(kind, entries) for kind, entries in contributes.items() if entries],
        "Trust": _explained(trust, LEVELS),
        "Capabilities": _explained(permits, CAPABILITIES) or ["none"],
        "Runs": [f"{what}: {shlex.join(command)}" for what, command in commands.items() if command],
    }


def in_english(manifest: Json, text: str) -> str:
    """Runs of spaces go, with which a long text could be made to wrap into the look of another line."""
    translations = manifest.get("contributes", {}).get("translations", {})
    return " ".join(translations.get("en", {}).get(text, text).split())


def origin_facts(plugin: Json) -> Facts:
    return {"Source": [plugin["source"]], "Content hash": [plugin["digest"]]}


def change_facts(offer: Json) -> Facts:
    if not (changes := offer["changes"]):
        return {}
    return {
        "Replaces": [f"{changes['version']} from {changes['source']}"],
        "NEW": [
            "another source" * (changes["source"] != offer["source"]),
            *(f"the level of trust {level}" for level in changes["trust"]),
            *(f"the capability {permit}" for permit in changes["capabilities"]),
            *(f"the command {shlex.join(command)}" for command in changes["commands"]),
        ],
        "Changed files": [", ".join(changes["files"])],
    }


def state(plugin: Json) -> str:
    if not plugin["enabled"]:
        return "disabled"
    return "enabled" + " without its page module" * ("trusted" in plugin["trust"] and not plugin["module_trusted"])


def host_state(host: Json) -> str:
    confined = "" if host["confined"] is None else f", its server is {CONFINEMENT[host['confined']]}"
    return f"{host['name']}: {host['state']}{confined}. {host['problem'] or ''}".strip()


def _explained(names: list[str], meanings: Mapping[str, str]) -> list[str]:
    """A newer host may know more of them."""
    return [f"{name}: {meanings[name]}" if name in meanings else name for name in names]


def _contribution(kind: str, entries: Iterable[Json | str] | bool) -> str:
    if isinstance(entries, bool):
        return "a server that runs all the time"
    names = (each if isinstance(each, str) else next(each[key] for key in NAMED_BY if key in each) for each in entries)
    return f"{kind.replace('_', ' ')}: {', '.join(names)}"
