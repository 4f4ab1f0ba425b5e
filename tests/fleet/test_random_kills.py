"""Prompts go on arriving while the hub and the host are killed at random moments."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx

from tests.support.waiting import until

SESSIONS, KILLS = 3, 8


def test_every_acknowledged_prompt_runs_once_and_in_order(fleet):
    hub, host, chance = fleet.hub, fleet.add("far"), random.Random(3)
    sessions = [fleet.run(host) for _ in range(SESSIONS)]
    sent, over = dict.fromkeys(sessions, 0), threading.Event()

    def keep_sending(session):
        with httpx.Client(base_url=f"{hub.url}/api/v1", headers=hub.headers, timeout=60, verify=False) as client:

            def acknowledged():
                body = {"id": f"p{sent[session]}", "text": f"python stream(['{sent[session]}', '.'])"}
                with suppress(httpx.TransportError):
                    return client.post(f"/sessions/{session}/prompts", json=body).is_success
                return False

            while not over.is_set():
                until(acknowledged)
                sent[session] += 1

    with ThreadPoolExecutor(SESSIONS) as pool:
        senders = [pool.submit(keep_sending, session) for session in sessions]
        try:
            for _ in range(KILLS):
                goal = sum(sent.values()) + chance.randrange(1, 20)
                until(lambda goal=goal: sum(sent.values()) >= goal)
                chance.choice([hub, host, host]).restart()
        finally:
            over.set()
    for sender, session in zip(senders, sessions, strict=True):
        sender.result()
        until(lambda session=session: hub.api.get(f"/sessions/{session}").is_success)
        assert hub.wait(session) == "idle"
        assert hub.texts(session) == [f"{number}." for number in range(sent[session])]
        assert {turn["outcome"] for turn in hub.items(session, "turn")} == {"completed"}
