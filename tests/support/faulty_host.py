"""The ``outrider`` command with faults that a test can set off. It adds nothing else.

Asking for an image of the prompt ``crash`` crashes that session's actor. While the file ``die-at`` in the
home names a method, the host kills itself just before or just after its next call.

Asking for an image of the prompt ``wedge`` blocks that session's actor until the file ``unwedge`` is in the home.
It then tries to prompt its agent. Completing the folder ``wedge-loop`` blocks the host's event loop in the same way,
and listing earlier prompts blocks the journal while the file ``wedge-journal`` is there.

While the file ``slow-run`` is there, the next write of a run succeeds, but its ask ends as one that took too long.
"""

import os
import signal
import time
from pathlib import Path

from actors.changes.store import Store
from actors.host import CompleteFolder, HostActor
from actors.journal.actor import Journal
from actors.journal.messages import RecentPrompts
from actors.journal.runs import SaveRun
from actors.session.actor import SessionActor
from actors.session.chronicle import Chronicle
from actors.session.messages import ReadImage, Send
from actors.session.questions import Questions
from bus.messages import Refusal
from frontend.cli.main import main
from wrappers.process.agent import AgentProcess
from wrappers.process.courier import Courier
from wrappers.prompt import Prompt

TRIGGER = Path(os.environ["OUTRIDER_HOME"], "die-at")


def die_if(moment):
    if TRIGGER.exists() and TRIGGER.read_text() == moment:
        TRIGGER.unlink()
        os.kill(os.getpid(), signal.SIGKILL)


def make_fatal(owner, name):
    method = getattr(owner, name)

    def fatal(*arguments, **options):
        if arguments[-1] == []:  # with nothing to publish, as when the snapshot of the last turn's end is saved
            return method(*arguments, **options)
        die_if(f"before {name}")
        result = method(*arguments, **options)
        die_if(f"after {name}")
        return result

    setattr(owner, name, fatal)


def wedged():
    while not TRIGGER.with_name("unwedge").exists():
        time.sleep(0.02)


def complete_folder_or_wedge(actor, message):
    if message.prefix == "wedge-loop":
        actor.node.on_loop(wedged)
    return actor.complete_folder(message)


def recent_prompts_or_wedge(actor, message):
    if TRIGGER.with_name("wedge-journal").exists():
        wedged()
    return actor.recent_prompts(message)


def save_run_too_slowly(actor, message):
    actor.save_run(message)
    if (mark := TRIGGER.with_name("slow-run")).exists():
        mark.unlink()
        raise Refusal("timeout", "The journal did not answer in time.")


def pass_answers_on_or_die(questions, advance=Questions.advance):
    if any(asked.in_flight for asked in questions._asked.values()):
        die_if("with an answer saved")
    advance(questions)


def read_image_or_crash(actor, message):
    if message.prompt == "crash":
        raise RuntimeError("a planted fault")
    if message.prompt == "wedge":
        wedged()
        actor.send(Send(Prompt("ghost", "from the stuck thread")))
    return actor.read_image(message)


def install_faults():
    SessionActor.handlers[ReadImage] = read_image_or_crash
    HostActor.handlers[CompleteFolder] = complete_folder_or_wedge
    Journal.handlers[RecentPrompts] = recent_prompts_or_wedge
    Journal.handlers[SaveRun] = save_run_too_slowly
    Questions.advance = pass_answers_on_or_die
    for place in [(Courier, "stage"), (Courier, "dispatch"), (Chronicle, "_publish"), (Store, "restore")]:
        make_fatal(*place)
    for name in ("start", "end", "discard"):
        make_fatal(AgentProcess, name)


if __name__ == "__main__":
    install_faults()
    main()
