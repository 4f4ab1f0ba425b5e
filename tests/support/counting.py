"""A remote turn of numbered tokens and prompts, watched through the hub, in which any loss or repeat shows."""

from contextlib import ExitStack

from tests.support.timeline_copy import TimelineCopy
from tests.support.waiting import until

COUNT = """python \
def numbers():
    number = 0
    while not os.path.exists("enough"):
        yield f"{{number}} "
        number += 1
        time.sleep({pause})
stream(numbers())
"""


class Counting(ExitStack):
    """The agent counts until ``finish``. Prompts queue behind that, and it notes each in a file as it hears it."""

    def __init__(self, hub, host, pause=0.05):
        super().__init__()
        self.hub, self.host = hub, host
        self.session = hub.run("claude", COUNT.format(pause=pause), host=host.name, cwd=str(host.project))
        self.copy = TimelineCopy(self.session)
        self._prompts = 0

    def __enter__(self):
        self.reconnect()
        self.check_tokens()
        return self

    def reconnect(self):
        self._socket = self.enter_context(self.hub.socket(max_queue=None))
        self.copy.watch(self._socket)

    def next_prompt(self):
        self._prompts += 1
        return {"id": f"p{self._prompts}", "text": f"python print({self._prompts}, file=open('heard', 'a'))"}

    def offer(self, prompt):
        return self.hub.api.post(f"/sessions/{self.session}/prompts", json=prompt)

    def send(self, prompt=None):
        """Through the hub, and as the protocol advises: the same request again, until it is answered."""
        prompt = prompt or self.next_prompt()
        until(lambda: self.offer(prompt).status_code == 200, lambda: self.hub.get("/hosts"))

    def listed(self):
        return next(session for session in self.hub.get("/sessions") if session["id"] == self.session)

    def counted(self):
        """By the host's own account."""
        return len("".join(self.host.texts(self.session)).split())

    def let_count(self, more=3):
        target = self.counted() + more
        until(lambda: self.counted() >= target, "the agent to count on")

    def check_tokens(self, more=3):
        """This is done mid-turn, since the whole message that ends the turn would paper over a gap."""
        target = self.counted() + more
        self.copy.follow(self._socket, lambda: len(self._tokens()) >= target)
        assert self._tokens() == _numbers(0, len(self._tokens()))

    def finish(self):
        self.send()
        self.check_tokens()
        (self.host.project / "enough").touch()
        turns = 1 + self._prompts
        self.copy.follow(
            self._socket, lambda: (self.copy.summary["state"], self.copy.summary["turns"]) == ("idle", turns)
        )
        assert (self.host.project / "heard").read_text().split() == _numbers(1, turns)
        assert _less_changes(self.copy.in_order()) == _less_changes(self.host.items(self.session))
        assert self.hub.wait(self.session) == "idle"

    def _tokens(self):
        return "".join(self.copy.texts()).split()


def _less_changes(items):
    """A turn's changes come a moment after its end."""
    return [{**item, "changes": None} for item in items]


def _numbers(start, end):
    return [str(number) for number in range(start, end)]
