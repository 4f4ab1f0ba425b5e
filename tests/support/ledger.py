"""Puts charges straight into a host's ledger."""

from contextlib import closing

from actors.journal.charges import as_batch, record_charges, sightings
from actors.journal.schema import connect


def charge(host, payer, *charges):
    with closing(connect(host.home / "journal.db")) as journal, journal:
        record_charges(journal, as_batch(sightings(payer, charges)))
