"""Timeline items in words."""

from frontend.cli.api import Json

SUB_AGENT = "(sub-agent) "
STEP_MARKS = {"pending": "[ ]", "in_progress": "[>]", "completed": "[x]"}
STATUS_WORDS = {"no_result": "no result received", "not_sent": "not sent", "unknown": "delivery unknown"}
COMPACTION_WORDS = {
    "open": "Compacting the context",
    "done": "Compacted the context",
    "failed": "Compaction failed",
    "interrupted": "Compaction was interrupted",
    "no_result": "Compaction ended with no result",
}
GIT_EVENTS = {
    "commit": "Committed {commit:.7} {text}",
    "merge": "Merged {text} into {ref}",
    "push": "Pushed {commit:.7} to {ref}",
    "pull_request": "Opened a pull request: {url}",
}
RUN_WAITS = {
    "turn": "its turn",
    "host": "its host",
    "seat": "room on its host",
    "person": "you",
    "quota": "a quota or budget",
    "children": "its own runs",
    "background": "background work",
}


def remark(item: Json) -> str:
    """Whatever is unusual about how an item ended."""
    status = item.get("status") or item.get("delivery")
    return "" if status in (None, "done", "sent") else f" ({STATUS_WORDS.get(status, status)})"


def tool_call(item: Json) -> str:
    return f"{item['name']} {item['title']}".strip() + (" [memory]" if item.get("memory") else "")


def question(asked: Json) -> str:
    options = " / ".join(option["label"] for option in asked["options"])
    return f"{asked['text']} [{options}]" if options else str(asked["text"])


def request_title(item: Json) -> str:
    asker = item.get("asker") or "a sub-agent" * (item["parent"] is not None)
    return f"{item['title']} (asked by {asker})" if asker else str(item["title"])


def request(item: Json) -> str:
    return " ".join(filter(None, [request_title(item), item["text"], *map(question, item["questions"])]))


def answers(item: Json) -> str:
    given = (item["answer"] or {}).get("answers")
    return f" -> {'; '.join(', '.join(values) for values in given.values())}" if given else ""


def compaction(item: Json) -> str:
    """Its stage or outcome, without the summary."""
    words = COMPACTION_WORDS[item["status"]] + (" (automatic)" if item["trigger"] == "auto" else "")
    counts = [f"{item[f'tokens_{when}']:,} tokens {when}" for when in ("before", "after") if item[f"tokens_{when}"]]
    detail = ", ".join(counts) if item["status"] == "done" else item["error"]
    return f"{words}: {detail}" if detail else words


def totals(files: int, lines: Json) -> str:
    return f"{files} file{'s' * (files != 1)} +{lines['added']} -{lines['removed']}"


def run_state(attempt: Json) -> str:
    """Of a run's attempt or card."""
    waiting = f", waiting for {RUN_WAITS[attempt['waiting']]}" if attempt["waiting"] else ""
    return f"{attempt['state'].replace('_', ' ')}{waiting}"


def run_result(attempt: Json) -> str:
    lines = [run_state(attempt) + (f": {attempt['failure']['text']}" if attempt["failure"] else "")]
    for asked in attempt["requests"]:
        command = f"outrider {'answer' if asked['questions'] else 'approve'} {attempt['session']}"
        lines.append(f"{attempt['harness']} asks: {request(asked)} ({command})")
    if report := attempt["report"]:
        lines.append(report["summary"])
        lines += [f"- {claim['text']} [{', '.join(claim['sources']) or 'no source'}]" for claim in report["claims"]]
        lines += [f"- Unfinished: {text}" for text in report["unfinished"]]
    return "\n".join(lines)


def describe(item: Json) -> str:
    match item["kind"]:
        case "tool":
            output = item["text"] or " ".join(link["url"] for link in item.get("links", ()))
            return tool_call(item) + remark(item) + (f" -> {output}" if output else "")
        case "request":
            return request(item) + remark(item) + answers(item)
        case "message":
            copy = item.get("published") and "[published {id}/{name}]".format_map(item["published"])
            return "\n".join(filter(None, [item["text"], copy, *(f"[{path}]" for path in item["files"])]))
        case "compaction":
            return compaction(item) + (f" -> {item['text']}" if item["text"] else "")
        case "plan":
            return "\n".join(
                filter(None, [item["text"], *(f"{STEP_MARKS[s['status']]} {s['text']}" for s in item["steps"])])
            )
        case "user":
            files = (f"[{each['name']}]" for each in item.get("attachments", ()))
            source = item.get("handoff") and "[handoff from {session}, {harness} on {host}]".format_map(item["handoff"])
            peer = item.get("sender") and "[message from {session}, {harness} on {host}]".format_map(item["sender"])
            plugin = item.get("plugin") and f"[sent by the plugin {item['plugin']}]"
            sender = peer or plugin or (item.get("by_outrider") and "[sent by Outrider]")
            return " ".join(filter(None, [sender, source, item["text"], *files])) + remark(item)
        case "notice":
            return f"{item['text']} {item['hint']}".strip()
        case "run":
            return "{run} {title} ({harness} on {host}) ".format_map(item) + run_result(item)
        case "git":
            return GIT_EVENTS[item["action"]].format_map(item).strip()
        case "turn":
            changes = item.get("changes") or {}
            changed = f", {totals(changes['files'], changes)}" if changes.get("files") else ""
            number = f"{item['number']} " if item["number"] else ""  # a stored conversation's turns are not counted
            duration = f" in {item['duration_ms'] / 1000:.1f} s" if item["duration_ms"] else ""
            return f"{number}{item['outcome']}{duration}{changed}"
    return str(item["text"]) + remark(item)
