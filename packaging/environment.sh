# shellcheck shell=bash
# Shared by setup.sh and tests/run, which source it from the repository's root.

# Installs the Debian packages that are missing, after asking unless ASSUME_YES is set.
install_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu. Make sure that you have the equivalents of: $*" >&2
        return 0
    fi
    local package answer missing=() sudo=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    if [ -z "${ASSUME_YES:-}" ]; then
        printf 'Install these system packages: %s? [Y/n] ' "${missing[*]}" >&2
        read -r answer || answer=n
        if [[ "$answer" != "" && "$answer" != [Yy]* ]]; then
            printf '\nNot installed. Later: %s apt-get install %s\n' "${sudo[*]}" "${missing[*]}" >&2
            return 0
        fi
    fi
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The sound and keymap libraries, and what pip needs to build evdev.
# shellcheck disable=SC2034
RUNTIME_PACKAGES=(libportaudio2 libasound2-plugins libxkbcommon0 python3-venv python3-dev gcc libc6-dev)

# Makes .venv, and installs into it what the arguments tell pip, at the locked versions.
install_python() {
    local python
    if [ ! -x .venv/bin/pip ]; then
        for python in python3 python3.13 python3.12 python3.11 ''; do
            "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && break
        done
        if [ -z "$python" ]; then
            echo "YazSes needs Python 3.11 or newer. Install it, with venv and its headers." >&2
            return 1
        fi
        "$python" -m venv .venv
    fi
    local wanted
    wanted=$(cat pyproject.toml requirements.lock <(echo "$PWD $*") | sha256sum)
    if [ "$wanted" != "$(cat .venv/installed 2>/dev/null)" ]; then
        echo "Installing Python packages into $PWD/.venv" >&2
        .venv/bin/pip install --quiet --disable-pip-version-check -c requirements.lock "$@"
        .venv/bin/python -m compileall -q yazses bridge # pip leaves an editable install uncompiled.
        echo "$wanted" >.venv/installed
    fi
}

# Most tests wait on sound in real time. A file's tests share a daemon, so they stay together, and
# in their own order the long files come first.
# shellcheck disable=SC2034
SIDE_BY_SIDE=(-n 3 --dist loadfile --no-loadscope-reorder)

install_for_tests() {
    local packages
    mapfile -t packages < <(cat tests/packages/*.txt)
    command -v npm >/dev/null || packages+=(npm) # Debian's would displace a Node.js from elsewhere.
    install_packages "${RUNTIME_PACKAGES[@]}" "${packages[@]}"
    install_python -r requirements.lock -e .
}
