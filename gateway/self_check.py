"""Prints the version if this installation could serve as a member. The version before it runs this, by this name."""

from importlib import import_module

from gateway.config import load_config
from gateway.home import Home
from gateway.version import VERSION

if __name__ == "__main__":
    for module in ("frontend.cli.serve", "gateway.host", "actors.fleet.uplink", "actors.installer.environment"):
        import_module(module)
    load_config(Home.find().config)
    print(VERSION)
