"""``outrider forward`` as a process, and plain sockets for its two ends."""

import random
import signal
import socket
import subprocess
import zlib
from contextlib import contextmanager

from tests.support.host import OUTRIDER
from tests.support.waiting import PATIENCE


class Forward(subprocess.Popen):
    address = None

    def connect(self):
        host, port = self.address.split(":")
        return socket.create_connection((host, int(port)), PATIENCE)

    def complaint(self):
        return self.stderr.readline().strip()

    def interrupt(self):
        self.send_signal(signal.SIGINT)
        return self.wait(PATIENCE), self.stderr.read()


@contextmanager
def forwarding(hub, host, port, *options, **environment):
    command = [OUTRIDER, "forward", host, str(port), "--local", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with Forward(command, env=hub.environment | environment, **pipes) as forward:
        try:
            forward.address, greeting = forward.stdout.readline().strip(), forward.complaint()
            assert forward.address, greeting
            yield forward
        finally:
            forward.kill()


def listen(address="127.0.0.1"):
    return socket.create_server((address, 0), family=socket.AF_INET6 if ":" in address else socket.AF_INET)


def accept(server):
    server.settimeout(PATIENCE)
    connection = server.accept()[0]
    connection.settimeout(PATIENCE)
    return connection


def send_megabytes(connection, count):
    """Send bytes that do not compress, end that direction, and return their checksum."""
    noise, checksum = random.Random(0).randbytes(2**20), 0
    for number in range(count):
        block = noise[number:] + noise[:number]
        connection.sendall(block)
        checksum = zlib.crc32(block, checksum)
    connection.shutdown(socket.SHUT_WR)
    return checksum


def receive_all(connection):
    """Return the number of bytes and their checksum."""
    size = checksum = 0
    while data := connection.recv(2**20):
        size, checksum = size + len(data), zlib.crc32(data, checksum)
    return size, checksum
