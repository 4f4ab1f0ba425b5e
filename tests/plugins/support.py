"""Writes plugins, and installs them as a person would."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples" / "plugins"


def write_plugin(parent, id="acme.hello", files=None, **fields):
    """Return a plugin's folder in ``parent``. ``fields`` are the manifest's, and a file with a ``#!`` is executable."""
    manifest = {"id": id, "version": "1.0.0", "engines": {"outrider": ">=0.2"}, **fields}
    for name, text in {"outrider-plugin.json": json.dumps(manifest), **(files or {})}.items():
        path = parent / id / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755 if text.startswith("#!") else 0o644)
    return parent / id


def offer(host, source):
    return host.post("/plugin-offers", source=str(source))


def consent(host, offered, **choices):
    return host.post("/plugins", source=offered["source"], digest=offered["digest"], **choices)


def install(host, source, **choices):
    """Return the plugin, which is enabled. ``choices`` are ``hosts``, a list of names, and ``trust_module``."""
    return consent(host, offer(host, source), **choices)


def listed(host, id="acme.hello"):
    return next((plugin for plugin in host.get("/plugins") if plugin["id"] == id), None)


def change(host, id="acme.hello", **fields):
    """As in ``change(host, id, enabled=False)``."""
    return host.api.patch(f"/plugins/{id}", json=fields).raise_for_status().json()


def configure(host, id="acme.hello", /, **values):
    return host.api.patch(f"/plugins/{id}/settings", json={"values": values}).raise_for_status().json()


def remove(host, id="acme.hello"):
    host.api.delete(f"/plugins/{id}").raise_for_status()
