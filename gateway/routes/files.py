"""Routes for the files in a session's folder. A ``path`` is relative to that folder, or absolute and inside it."""

from typing import Annotated

from msgspec import Meta
from starlette.requests import Request
from starlette.responses import Response

from actors.files.messages import BeginSave, DescribeFile, FileInfo, ListFolder, Listing, Place, Uploaded, files_address
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from gateway.transfers import download, send_upload

FilePath = Annotated[str, Meta(max_length=4096)]


class FolderListQuery(Body, frozen=True):
    path: FilePath = ""
    after: FilePath | None = None
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 1_000


class FileQuery(Body, frozen=True):
    path: FilePath


class DownloadQuery(FileQuery, frozen=True):
    version: str | None = None


class UploadQuery(DownloadQuery, frozen=True):
    overwrite: bool = False


@route("GET", "/sessions/{session}/files")
async def list_files(services: Services, session: Session, query: FolderListQuery) -> Listing:
    """List a folder, a page at a time."""
    return await services.ask(_actor(session), ListFolder(Place(session.cwd, query.path), query.after, query.limit))


@route("GET", "/sessions/{session}/files/info")
async def describe_file(services: Services, session: Session, query: FileQuery) -> FileInfo:
    """Give a file's kind, size and version."""
    return await services.ask(_actor(session), DescribeFile(Place(session.cwd, query.path)))


@route("GET", "/sessions/{session}/files/content")
async def download_file(services: Services, session: Session, query: DownloadQuery) -> Response:
    """Get a file, at `version` if that is given. If it changes meanwhile, the response is cut short."""
    return await download(services, _actor(session), Place(session.cwd, query.path), query.version)


@route("PUT", "/sessions/{session}/files/content")
async def upload_file(services: Services, session: Session, query: UploadQuery, request: Request) -> Uploaded:
    """Write the body to a file in one step. Without `overwrite`, the file must be at `version`, or else absent."""
    place = Place(session.cwd, query.path)
    return await send_upload(
        services, _actor(session), request, lambda upload: BeginSave(upload, place, query.version, query.overwrite)
    )


def _actor(session: Session) -> str:
    return files_address(session.host, session.id)
