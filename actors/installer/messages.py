"""What a hub asks of a host's installer. Any two versions exchange these, so their fields never change."""

from typing import Annotated, ClassVar

from msgspec import Meta, Struct

from bus.messages import Ask

INSTALLER = "installer"


class Build(Struct, frozen=True):
    """``digest`` is of the wheel, and tells apart two states of a checkout that have the same version."""

    version: str
    digest: str


class Wheel(Struct, frozen=True):
    """An installation of Outrider, as a file called ``name`` that pip installs."""

    name: Annotated[str, Meta(pattern=r"^[\w.+!-]+\.whl$")]
    build: Build
    content: bytes


class NameBuild(Ask[Build], frozen=True):
    """The answer is the build that runs, even when another is installed by now."""

    any_version: ClassVar[bool] = True


class InstallWheel(Ask[None], frozen=True):
    """Install, answer, and restart."""

    any_version: ClassVar[bool] = True
    wheel: Wheel
