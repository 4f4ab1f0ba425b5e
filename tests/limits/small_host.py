"""The ``outrider`` command, with the constants in the JSON of $SHRUNK replaced."""

import json
import os
from pkgutil import resolve_name

from frontend.cli.main import main

if __name__ == "__main__":
    for constant, value in json.loads(os.environ["SHRUNK"]).items():
        module, _, name = constant.rpartition(".")
        setattr(resolve_name(module), name, value)
    main()
