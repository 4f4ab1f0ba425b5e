"""Stand-ins for ``tailscale`` and ``frpc``, which take the flags and print the lines that their sources have.

Each asks a ``FarSide`` for a tunnel, which lasts as long as their connection.
"""

import argparse
import json
import os
import socket
import sys
import time


def ask(connection, **request):
    connection.sendall(json.dumps(request).encode() + b"\n")
    return json.loads(connection.makefile().readline())


def tailscale():
    parser = argparse.ArgumentParser()
    verbs = parser.add_subparsers(dest="verb")
    verbs.add_parser("status").add_argument("--json", action="store_true", required=True)
    verbs.choices["status"].add_argument("--peers", choices=["true", "false"])
    for verb in ("serve", "funnel"):
        verbs.add_parser(verb).add_argument("--https", type=int, default=443)
        verbs.choices[verb].add_argument("target")
    given, daemon = parser.parse_args(), socket.socket(socket.AF_UNIX)
    os.chdir(os.path.dirname(__file__))
    if daemon.connect_ex("tailscaled.sock"):
        sys.exit("failed to connect to local tailscaled; it doesn't appear to be running")
    if given.verb == "status":
        print(json.dumps(ask(daemon), indent=2))
        return
    if ask(daemon, verb=given.verb, port=given.https, target=given.target.replace("+insecure", "")):
        heading = "Available on the internet:" if given.verb == "funnel" else "Available within your tailnet:"
        print(f"{heading}\n\nhttps://box.tail.test:{given.https}/\n|-- proxy {given.target}\n\nPress Ctrl+C to exit.")
    else:
        print("\nFunnel is not enabled on your tailnet.\nTo enable, visit:\n\n         https://login.test/f/funnel\n")
    daemon.recv(1)


def frpc():
    parser = argparse.ArgumentParser()
    parser.add_argument("-c", required=True)
    with open(path := parser.parse_args().c) as file:
        text, private = file.read(), os.stat(path).st_mode & 0o077 == 0
    if "{{" in text:
        sys.exit("template: frp:1: unclosed action")
    config = json.loads(text)
    while True:
        print("2026-01-01 12:00:00.000 [I] [client/service.go:311] try to connect to server...")
        with socket.create_connection((config["serverAddr"], config["serverPort"])) as server:
            line = ask(server, config=config, private=private)
            print(f"2026-01-01 12:00:00.000 [W] [client/control.go:163] {line}")
            server.recv(1)
        time.sleep(0.05)


if __name__ == "__main__":
    {"tailscale": tailscale, "frpc": frpc}[os.path.basename(__file__)]()
