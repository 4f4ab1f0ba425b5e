"""One target under atheris: ``python -m tests.fuzz.worker TARGET FOLDER CORPUS [libFuzzer's flags]``."""

import sys
import traceback
from hashlib import sha1
from pathlib import Path

import atheris

GUIDES = ["bus", "wrappers", "actors", "gateway", "cronsim", "tomllib", "tarfile", "zipfile"]
UNGUIDED = ["actors.session", "actors.runs", "actors.journal", "actors.guard", "actors.machine", "bus.node"]


def main(name, folder, corpus, *flags):
    with atheris.instrument_imports(include=GUIDES, exclude=UNGUIDED):
        from tests.fuzz.target import TooSlow, cpu_limit
        from tests.fuzz.targets import make_target

        target = make_target(name, Path(folder, "seeds"))
        target.check(target.seeds[0])  # which imports the rest
    for seed in target.seeds:
        Path(corpus, sha1(seed).hexdigest()).write_bytes(seed)
    seen = set()

    def run(data):
        try:
            with cpu_limit():
                target.check(data)
        except (Exception, TooSlow) as error:
            place = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name != "expire"][-1]
            failure = f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
            if (kind := (failure, str(error)[:12], str(error)[-12:])) not in seen:
                seen.add(kind)
                Path(corpus, f"failed-{sha1(data).hexdigest()[:8]}").write_bytes(data)  # so the next run tries it again
                print(
                    f"FAILED {failure}: {str(error)[:200]!a}", traceback.format_exc(-12)[:5_000], sep="\n", flush=True
                )

    atheris.Setup([name, corpus, *flags], run)
    atheris.Fuzz()


main(*sys.argv[1:])
