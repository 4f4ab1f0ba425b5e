"""What plugins have said on this host, who listens, and how much more each may say."""

import time
from collections import defaultdict, deque
from typing import NamedTuple

import msgspec

from actors.plugins.news import News, PluginReport, PluginReported, PluginSays
from actors.session.messages import GATEWAY
from bus.messages import Refusal
from bus.node import Node
from gateway.client import Client


class Rate(NamedTuple):
    what: str
    most: int
    seconds: int


class Board:
    def __init__(self, node: Node) -> None:
        self._node = node
        self.clients: set[Client] = set()
        self.reports: dict[str, PluginReport] = {}
        self._spent: defaultdict[tuple[str, Rate], deque[float]] = defaultdict(deque)

    def spend(self, plugin: str, rate: Rate) -> None:
        times, moment = self._spent[plugin, rate], time.monotonic()
        while times and times[0] <= moment - rate.seconds:
            times.popleft()
        if len(times) >= rate.most:
            raise Refusal("too_many", f"A plugin may send {rate.most} {rate.what} in {rate.seconds} s.")
        times.append(moment)

    def say(self, news: News) -> None:
        self.show(news)
        self._node.publish(self._node.address(GATEWAY), PluginSays(news))

    def show(self, news: News) -> None:
        frame = msgspec.json.encode(news)
        for client in self.clients:
            client.offer(frame)

    def report(self, plugin: str, status: PluginReport) -> None:
        if status != self.reports.get(plugin, PluginReport()):
            self.reports[plugin] = status
            self.say(PluginReported(plugin, self._node.name, status))
