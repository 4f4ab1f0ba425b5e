"""Accounts for tests. A login is the file that the agent's own command would leave, with a dummy token."""

import json

from actors.accounts.shapes import Account
from actors.accounts.store import Register
from actors.storage import load, save

PROVIDERS = {"opencode": "scripted"}


def add_key(host, harness, name, on=None):
    key = f"dummy-key-of-{name}"
    body = {"key": key, "provider": PROVIDERS.get(harness)}
    host.api.put(f"/accounts/{harness}/{name}", json=body, params={"host": on} if on else {}).raise_for_status()
    return key


def claude_login(folder, token):
    login = {"accessToken": token, "refreshToken": "none", "expiresAt": 4e12, "scopes": ["user:inference"]}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".credentials.json").write_text(json.dumps({"claudeAiOauth": login}))


def register_login(host, harness, name):
    """Without the login command, which would turn to the vendor. Return the account's folder."""
    register = load(host.home / "accounts.json", Register) or Register()
    register.accounts.append(Account(harness, name, "login"))
    save(host.home / "accounts.json", register)
    return host.home / "accounts" / harness / name


def add_claude_login(host, name):
    claude_login(register_login(host, "claude", name), token := f"dummy-token-of-{name}")
    return token


def put_pool(host, harness, *accounts, **choices):
    host.api.put(f"/pools/{harness}/team", json={"accounts": accounts, **choices}).raise_for_status()


def notices(host, session, code):
    return [item["text"] for item in host.items(session, "notice") if item["code"] == code]


def holders_of(text, *folders):
    """The files under these folders that hold the text. Links are not followed."""
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return [path for path in files if text.encode() in path.read_bytes()]
