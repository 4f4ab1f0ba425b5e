import tempfile
from pathlib import Path
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from wrappers.process import spool as spool_module
from wrappers.process.spool import Spool

LIMIT = 20
lines = st.lists(st.binary(min_size=1, max_size=3 * LIMIT).map(lambda line: line.replace(b"\n", b"x")))


@given(lines, st.lists(st.tuples(st.integers(1, 40), st.booleans())))
def test_every_line_within_the_limit_is_read_once_however_writes_and_restarts_fall(lines, steps):
    unwritten, read, dropped = b"".join(line + b"\n" for line in lines), [], 0
    with tempfile.TemporaryDirectory() as folder, patch.multiple(spool_module, MAX_LINE=LIMIT, READ_SIZE=8):
        spool = Spool(Path(folder, "spool"), 0)
        for size, restart in [*steps, (len(unwritten), False)]:
            with spool.path.open("ab") as file:
                file.write(unwritten[:size])
            unwritten, spool.behind = unwritten[size:], True
            while spool.behind:
                read += spool.read().split(b"\n")
            dropped, spool.dropped = dropped + spool.dropped, 0
            if restart:
                spool.close()
                spool = Spool(spool.path, spool.offset)
        spool.close()
    assert list(filter(None, read)) == [line for line in lines if len(line) <= LIMIT]
    assert dropped == sum(len(line) > LIMIT for line in lines)
