"""``outrider export``."""

from http.client import HTTPException

import click

from frontend.cli.api import Api, Failure, with_api

PIECE = 1024 * 1024


@click.command()
@click.argument("session")
@click.option("--format", "form", type=click.Choice(["markdown", "json"]), help="Default: json for FILE.json.")
@click.option("-o", "--output", metavar="FILE", default="-", help="Default: standard output.")
@click.option("--json", "as_json", is_flag=True, help="The same as --format json.")
@with_api
def export(api: Api, session: str, form: str | None, output: str, as_json: bool) -> None:
    """Write a whole conversation as Markdown or JSON."""
    form = form or ("json" if as_json or output.endswith(".json") else "markdown")
    with api.respond("GET", f"{api.session_path(session)}/export?format={form}") as response:
        try:
            with click.open_file(output, "wb") as file:
                while piece := response.read(PIECE):
                    file.write(piece)
        except BrokenPipeError:
            raise
        except HTTPException:
            raise Failure("The export is incomplete: the conversation could not be read to its end.") from None
        except OSError as error:
            raise Failure(f"The export is incomplete: {error}") from None
