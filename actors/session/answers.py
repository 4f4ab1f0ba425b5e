"""Checks a person's answer against the request that it is for."""

from msgspec.structs import replace

from bus.messages import Refusal
from wrappers.timeline.items import Answer, Question, Request
from wrappers.timeline.timeline import REDACTED


def key_of(requests: dict[str, Request], wanted: int) -> str:
    for key, request in requests.items():
        if request.id == wanted:
            return key
    raise Refusal("no_request", f"Request {wanted} is not open.")


def check_answer(request: Request, answer: Answer) -> None:
    allowed = [choice.decision for choice in request.choices]
    if answer.decision not in allowed:
        raise Refusal("bad_answer", f"This request allows {' or '.join(allowed)}, not {answer.decision}.")
    if answer.decision == "deny":
        if answer.answers:
            raise Refusal("bad_answer", "A denial takes no answers.")
        return
    if answer.reason:
        raise Refusal("bad_answer", "Only a denial takes a reason.")
    if unknown := answer.answers.keys() - {question.id for question in request.questions}:
        raise Refusal("bad_answer", f"This request has no question {min(unknown)!r}.")
    for question in request.questions:
        _check_values(question, answer.answers.get(question.id, ()))


def settled(request: Request, answer: Answer) -> Request:
    """Return the request as it is kept, which is without secrets."""
    secret = {question.id for question in request.questions if question.secret}
    answers = {name: (REDACTED,) if name in secret else values for name, values in answer.answers.items()}
    status = "denied" if answer.decision == "deny" else "answered" if request.questions else "allowed"
    return replace(request, status=status, answer=replace(answer, answers=answers))


def secrets_in(request: Request, answer: Answer) -> list[str]:
    return [value for asked in request.questions if asked.secret for value in answer.answers.get(asked.id, ())]


def as_prompt(request: Request, answer: Answer) -> str:
    """Word the answer to a request that nothing waits for. Declining without a reason says nothing."""
    if answer.decision == "deny":
        return answer.reason.strip()
    given = ((question, answer.answers.get(question.id)) for question in request.questions)
    return "\n\n".join(f"> {question.text}\n\n{', '.join(values)}" for question, values in given if values)


def _check_values(question: Question, values: tuple[str, ...]) -> None:
    labels = [option.label for option in question.options]
    if not any(values) and not question.optional:
        raise Refusal("bad_answer", f"This question needs an answer: {question.text}")
    if len(values) > 1 and not question.multiple:
        raise Refusal("bad_answer", f"This question takes one answer: {question.text}")
    if not question.free_text and not set(values) <= set(labels):
        raise Refusal("bad_answer", f"This question takes only {', '.join(labels)}: {question.text}")
