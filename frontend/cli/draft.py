"""``outrider draft``."""

import json
import os

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show
from frontend.cli.sessions import read_text


@click.command()
@click.argument("session")
@click.argument("text", required=False)
@json_option
@with_api
def draft(api: Api, session: str, text: str | None, as_json: bool) -> None:
    """Print a session's unsent draft, or replace its text. Every open page shows the change.

    SESSION @new is the page's new-session form. TEXT - reads standard input.
    """
    path = f"/drafts/{session if session == '@new' else api.get('/find', session=session)['id']}"
    stored = api.get(path)
    if text is None:
        return show(stored, as_json, stored["content"]["text"])
    base = stored["content"]
    edit = {"id": os.urandom(8).hex(), "base": base, "content": {**base, "text": read_text(text)}}
    return show(api.request("PATCH", path, json.dumps(edit).encode()), as_json, "")
