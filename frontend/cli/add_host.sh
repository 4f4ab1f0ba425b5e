# Installs Outrider on this machine, joins a hub and starts a host.
#
# `outrider hosts add` sends this to `sh -s`, with definitions of $wheel_name, $host_name, $code and wheel_base64,
# and a call of main. So one connection does all, and the code is in no command line.

set -eu

fail() {
    printf '%s\n' "$*" >&2
    exit 1
}

# A command over ssh gets a bare PATH. Version managers add to it only in an interactive login shell.
adopt_login_environment() {
    login=$("${SHELL:-sh}" -ilc 'echo; exec /usr/bin/env' 2>/dev/null) ||
        echo "The login shell did not give its PATH, so agents will be sought in $PATH." >&2
    for variable in PATH OUTRIDER_HOME XDG_STATE_HOME XDG_DATA_HOME XDG_CONFIG_HOME; do
        value=$(printf '%s\n' "$login" | sed -n "s/^$variable=//p" | tail -n 1)
        [ -z "$value" ] || export "$variable=$value"
    done
}

find_python() {
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        "$python" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && return
    done
    fail "Outrider needs Python 3.11 or later, and there is none in $PATH."
}

install_wheel() {
    echo "Installing $wheel_name in $environment" >&2
    "$python" -I -m venv "$environment" >&2 ||
        fail "$python cannot make a virtual environment. On Debian and Ubuntu, install python3-venv."
    wheel=$environment/$wheel_name
    trap 'rm -f "$wheel"' EXIT
    wheel_base64 | "$python" -I -m base64 -d >"$wheel"
    # An earlier attempt may have left another build of the same version, which pip would keep.
    [ ! -e "$outrider" ] || "$environment/bin/python" -I -m pip uninstall --quiet --yes outrider >&2
    "$environment/bin/python" -I -m pip install --quiet --no-input --disable-pip-version-check "$wheel" >&2 ||
        fail "pip could not install Outrider. It needs a package index for the dependencies."
    mkdir -p "$HOME/.local/bin"
    [ -e "$HOME/.local/bin/outrider" ] || ln -sf "$outrider" "$HOME/.local/bin/outrider"
}

main() {
    adopt_login_environment
    environment=${XDG_DATA_HOME:-$HOME/.local/share}/outrider/venv
    outrider=$environment/bin/outrider
    if "$outrider" hosts >/dev/null 2>&1; then
        fail "A host already runs on this machine. 'outrider hosts upgrade' updates one of this fleet."
    fi
    find_python
    install_wheel
    printf '%s\n' "$code" | "$outrider" join - --no-serve ${host_name:+--name} ${host_name:+"$host_name"}
    "$outrider" service install --or-detach >&2
}
