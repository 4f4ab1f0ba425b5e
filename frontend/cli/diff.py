"""``outrider diff``."""

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.describe import totals
from frontend.cli.output import json_option, one_line, plain, show

GIT_SECONDS = 130.0  # a little more than the host allows
MODES = {"file": "100644", "executable": "100755", "symlink": "120000"}
COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@click.argument("session")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="Only what changed during turn N.")
@click.option("--stat", is_flag=True, help="List the files and their counts, without the lines.")
@json_option
@with_api
def diff(api: Api, session: str, turn: int | None, stat: bool, as_json: bool) -> None:
    """Show what has changed in a session's folder since its first turn."""
    api.timeout = GIT_SECONDS
    path = f"{api.session_path(session)}/changes"
    changes = api.get(path, turn=turn)
    files = changes["files"]
    for file in () if stat else files:
        file["patch"] = api.get(f"{path}/patch", **{side: file[side] and file[side]["blob"] for side in ("old", "new")})
        if not as_json:
            _print_patch(file)
            del file["patch"]
    show(changes, as_json, _stat(changes) if stat else "")
    if changes["count"] > len(files):
        click.echo(f"Only the first {len(files)} of {changes['count']} files are shown.", err=True)


def _stat(changes: Json) -> str:
    lines = []
    for file in changes["files"]:
        counts = "binary" if file["binary"] else f"+{file['added']} -{file['removed']}"
        name = " -> ".join(filter(None, [file["old_path"], file["path"]]))
        lines.append(f"{file['status']:<8} {counts:>13}  {one_line(name)}")
    return "\n".join([*lines, totals(changes["count"], changes)])


def _print_patch(file: Json) -> None:
    click.secho("\n".join(_header(file)), bold=True)
    for line in file["patch"]["text"].split("\n")[:-1]:
        click.secho(plain(line), fg=COLOURS.get(line[:1]))
    if file["patch"]["cut"]:
        click.echo(f"The diff of {one_line(file['path'])} is too long, and was cut short.", err=True)


def _header(file: Json) -> list[str]:
    old_path, new_path = one_line(file["old_path"] or file["path"]), one_line(file["path"])
    old_mode, new_mode = (file[side] and MODES[file[side]["kind"]] for side in ("old", "new"))
    lines = [f"diff --git a/{old_path} b/{new_path}"]
    if not old_mode or not new_mode:
        lines.append(f"new file mode {new_mode}" if new_mode else f"deleted file mode {old_mode}")
    elif old_mode != new_mode:
        lines += [f"old mode {old_mode}", f"new mode {new_mode}"]
    if file["old_path"]:
        lines += [f"rename from {old_path}", f"rename to {new_path}"]
    old, new = f"a/{old_path}" if old_mode else "/dev/null", f"b/{new_path}" if new_mode else "/dev/null"
    if file["patch"]["text"]:
        lines += [f"--- {old}", f"+++ {new}"]
    elif file["binary"]:
        lines.append(f"Binary files {old} and {new} differ")
    return lines
