"""Turns a folder of hosts into text that names no machine, and back.

How a version stores things is frozen here on purpose: nothing comes from the product's code.
"""

import base64
import hashlib
import json
import re
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

HOMES = Path(__file__).with_name("homes")


class Places:
    """What stands for the paths of the machine that made a folder, or of the one that opens it."""

    def __init__(self, root, program=sys.executable):
        snapshots = hashlib.sha256(bytes(root / "hub" / "project")).hexdigest()[:24]
        self._real = {
            "@ROOT@": str(root),
            "@ROOT_AS_NAME@": re.sub(r"\W", "-", str(root)),
            "@SNAPSHOTS@": snapshots,
            "@PROGRAM@": str(Path(program).parents[2]),
        }

    def hide(self, text):
        for mark, real in self._real.items():
            text = text.replace(real, mark)
        return text

    def fill(self, text):
        for mark, real in self._real.items():
            text = text.replace(mark, real)
        return text


def pack(root, paths, places, target):
    """Write each database as SQL, and all other files into files.json."""
    files = {}
    for path in paths:
        name = str(path.relative_to(root))
        if path.suffix == ".db":
            files[name] = {"sql": name.replace("/outrider/", "-").replace(".db", ".sql")}
            (target / files[name]["sql"]).write_text(places.hide(_dump(path)))
        elif path.is_file():
            files[name] = describe(path.read_bytes())
            assert "text" in files[name] or bytes(root) not in path.read_bytes(), f"{name} names this machine."
        elif path.is_dir() and not any(path.iterdir()):
            files[name] = {}
    write_json(target / "files.json", files, places)


def unpack(source, places, root):
    for name, content in read_json(source / "files.json", places).items():
        path = root / name
        (path.parent if content else path).mkdir(parents=True, exist_ok=True)
        if "sql" in content:
            with closing(sqlite3.connect(path)) as database:
                database.executescript(places.fill((source / content["sql"]).read_text()))
        elif content:
            path.write_bytes(content["text"].encode() if "text" in content else base64.b64decode(content["base64"]))


def describe(data):
    text = _as_text(data)
    return {"base64": base64.b64encode(data).decode()} if text is None else {"text": text}


def answer(host, path):
    """What the API shows at a path, less what tells of the running host and not of what it has stored."""
    response = host.api.get(path).raise_for_status()
    if response.headers["content-type"] != "application/json":
        return describe(response.content)
    match path, response.json():
        case (("/accounts" | "/keeper" | "/usage/rows" | "/sessions/claude/guard"), shown):
            return {key: shown[key] for key in shown.keys() & {"accounts", "pools", "switch", "rows", "overrides"}}
        case "/hosts", hosts:
            return {host["name"]: host["labels"] for host in hosts}
        case "/logins", logins:
            return [{**login, "used": None} for login in logins]
        case "/plugins", plugins:
            return [plugin for plugin in plugins if not plugin["built_in"]]
        case _, shown:
            return shown


def write_json(path, entries, places):
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items())
    path.write_text(places.hide("{\n" + ",\n".join(lines) + "\n}\n"))


def read_json(path, places):
    return json.loads(places.fill(path.read_text()))


def _as_text(data):
    text = data.decode(errors="replace")
    return None if "\0" in text or "\ufffd" in text else text


def _dump(path):
    def readable(blob):
        text = _as_text(bytes.fromhex(blob[1]))
        return blob[0] if text is None else "CAST('{}' AS BLOB)".format(text.replace("'", "''"))

    with closing(sqlite3.connect(path)) as database:
        [version] = database.execute("PRAGMA user_version").fetchone()
        statements = [re.sub(r"X'([0-9A-F]*)'", readable, statement) for statement in database.iterdump()]
    return "\n".join([f"PRAGMA user_version = {version};", *statements, ""])
