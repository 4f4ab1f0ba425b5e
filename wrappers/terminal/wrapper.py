"""Makes a terminal a run like any other: its holder is the agent, and this is that agent's wrapper."""

import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct, structs
from msgspec.structs import replace

from wrappers.harness import Harness, Launch, Start
from wrappers.prompt import Prompt
from wrappers.timeline.facts import Capabilities
from wrappers.timeline.items import Answer, Notice
from wrappers.wrapper import Json, Wrapper

PACKAGES = str(Path(__file__).parents[2])
HOLD = "import sys; sys.path.append(sys.argv.pop(1)); from wrappers.terminal.holder import main; main()"


def held(harness: Harness, scrollback: Path) -> Harness:
    """Describe a harness as it runs in a terminal."""

    def launch(start: Start, environment: Mapping[str, str]) -> Launch:
        assert harness.terminal
        own = harness.terminal.launch(start, environment)
        command = (harness.locate(environment) or harness.program, *own.arguments)
        return structs.replace(own, arguments=("-I", "-S", "-c", HOLD, PACKAGES, str(scrollback), *command))

    return replace(
        harness,
        program=sys.executable,
        launch=launch,
        wrapper=f"{__name__}:TerminalWrapper",
        capabilities=Capabilities(
            resume=harness.capabilities.resume, tools=bool(harness.terminal and harness.terminal.teach)
        ),
    )


class TerminalState(Struct):
    pass


class TerminalWrapper(Wrapper[TerminalState]):
    """What the program does is unknown, so it counts as busy for as long as it runs, and has no turns."""

    state_type = TerminalState

    def greet(self) -> None:
        self.timeline.learn(ready=True, busy=True, model=None, effort=None, mode=None, context_used=None)
        text = f"{self.harness.name} started in a terminal. What happens there is not shown here while it runs."
        self.timeline.add(Notice("terminal_started", text))

    def prompt(self, prompt: Prompt) -> None:
        self.write({"enter": prompt.text})

    def interrupt(self) -> None:
        self.write({"interrupt": True})

    def respond(self, key: str, answer: Answer) -> None:
        raise NotImplementedError  # a terminal opens no request

    def receive(self, record: Json) -> None:
        self.timeline.count_unknown("holder record")
