"""Timeline items in words."""

from frontend.cli.api import Json

STEP_MARKS = {"pending": "[ ]", "in_progress": "[>]", "completed": "[x]"}
STATUS_WORDS = {"no_result": "no result received", "not_sent": "not sent", "unknown": "delivery unknown"}


def remark(item: Json) -> str:
    """Whatever is unusual about how an item ended."""
    status = item.get("status") or item.get("delivery")
    return "" if status in (None, "done", "sent") else f" ({STATUS_WORDS.get(status, status)})"


def tool_call(item: Json) -> str:
    return f"{item['name']} {item['title']}".strip()


def question(asked: Json) -> str:
    options = " / ".join(option["label"] for option in asked["options"])
    return f"{asked['text']} [{options}]" if options else str(asked["text"])


def request(item: Json) -> str:
    return " ".join(filter(None, [item["title"], item["text"], *map(question, item["questions"])]))


def describe(item: Json) -> str:
    match item["kind"]:
        case "tool":
            output = item["text"] or " ".join(link["url"] for link in item.get("links", ()))
            return tool_call(item) + remark(item) + (f" -> {output}" if output else "")
        case "request":
            return request(item) + remark(item)
        case "plan":
            return "\n".join(
                filter(None, [item["text"], *(f"{STEP_MARKS[s['status']]} {s['text']}" for s in item["steps"])])
            )
        case "user":
            files = (f"[{each['name']}]" for each in item.get("attachments", ()))
            source = item.get("handoff") and "[handoff from {session}, {harness} on {host}]".format_map(item["handoff"])
            return " ".join(filter(None, [source, item["text"], *files])) + remark(item)
        case "notice":
            return f"{item['text']} {item['hint']}".strip()
        case "turn":
            return f"{item['number']} {item['outcome']} in {item['duration_ms'] / 1000:.1f} s"
    return str(item["text"]) + remark(item)
