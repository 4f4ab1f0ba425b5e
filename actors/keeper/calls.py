"""Carries out a service's exchanges over HTTP. It blocks, so it is for worker threads."""

import time
from http.client import HTTPException
from typing import Any, cast

import msgspec

from bus.messages import Refusal
from wrappers.process.http_side import HttpClient
from wrappers.service import Call, Exchange, Found, Unservable

EXCHANGE_SECONDS = 40.0
MAX_ANSWER = 32 * 1024 * 1024
MAX_RESULT = 4 * 1024 * 1024
CODES = {400: "bad_request", 404: "not_found", 409: "conflict"}


def carry_out(client: HttpClient, name: str, exchange: Exchange[Found]) -> Found:
    deadline, answer = time.monotonic() + EXCHANGE_SECONDS, None
    try:
        while True:
            answer = _answer(client, name, exchange.send(answer), deadline)
    except StopIteration as done:
        if len(msgspec.json.encode(done.value)) > MAX_RESULT:
            raise Refusal("too_large", f"What {name} has to show is over {MAX_RESULT >> 20} MiB.") from None
        return cast(Found, done.value)
    except Unservable as error:
        raise Refusal("unsupported", str(error)) from None
    except (ValueError, RecursionError) as error:
        raise Refusal("bad_reply", f"The answer of {name}'s server could not be read: {error}") from None


def _answer(client: HttpClient, name: str, call: Call, deadline: float) -> Any:
    what = f"{call.method} {call.path.partition('?')[0]}"
    try:
        status, kind, body = client.fetch(call.method, call.path, call.body, MAX_ANSWER + 1, deadline)
    except (OSError, HTTPException) as error:
        if call.method != "GET":
            raise Refusal("outcome_unknown", f"{name}'s server did not answer {what}, and may have done it.") from None
        code = "timeout" if isinstance(error, TimeoutError) else "unavailable"
        raise Refusal(code, f"{name}'s server did not answer {what}.") from None
    if status != 200:
        raise Refusal(CODES.get(status, "bad_reply"), f"{name}'s server answered {what} with HTTP {status}.")
    if kind != "application/json":  # it may answer an unknown path with its web page
        raise Refusal("unsupported", f"This version of {name} does not serve {what}.")
    if len(body) > MAX_ANSWER:
        raise Refusal("too_large", f"{name}'s answer to {what} is over {MAX_ANSWER >> 20} MiB.")
    return msgspec.json.decode(body, type=call.answer)
