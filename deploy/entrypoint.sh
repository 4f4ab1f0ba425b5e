#!/bin/sh
# Usage: entrypoint.sh INVITATION_FILE [--name NAME] [--listen ADDR]
#
# Joins at the first start, and serves. At a later start the same code changes nothing, and the file may be gone.

set -eu
invitation=$1
shift

# A login link is printed there, and would land in the container's log.
exec >/dev/null

if [ -f "$invitation" ]; then
    exec outrider join - "$@" <"$invitation"
fi
if [ ! -f "${OUTRIDER_HOME:-$HOME/.local/state/outrider}/membership.json" ]; then
    echo "This host has not joined a hub, and there is no invitation in $invitation." >&2
    exit 1
fi
exec outrider serve "$@"
