"""The installer actor: brings a member of a fleet to its hub's build."""

from collections.abc import Callable
from functools import cached_property

from actors.installer.messages import Build, InstallWheel, NameBuild
from bus.actor import Actor, handler
from bus.supervisor import Cell

REPLY_SECONDS = 0.3
"""For the reply to leave. If it is lost all the same, the hub learns the outcome from the build that comes back."""


class InstallerActor(Actor):
    """Most hosts never need its tools, so it imports them late."""

    def __init__(self, cell: Cell, version: str, restart_host: Callable[[], None]) -> None:
        super().__init__(cell)
        self._version = version
        self._restart_host = restart_host
        self._is_restarting = False

    @cached_property
    def _running(self) -> Build:
        from actors.installer.wheel import pack_installation

        return pack_installation(self._version).build

    @handler
    def name_build(self, message: NameBuild) -> Build:
        return self._running

    @handler
    def install_wheel(self, message: InstallWheel) -> None:
        from actors.installer.environment import check_can_install, install

        if self._is_restarting or message.wheel.build == self._running:  # the ask was sent again
            return
        check_can_install(self._version, message.wheel.build.version)
        install(message.wheel)
        self._is_restarting = True
        self.later(REPLY_SECONDS, lambda: self.node.on_loop(self._restart_host))
