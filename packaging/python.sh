# shellcheck shell=bash
# The Python environment in .venv. Source this from the repository's root, after packages.sh.

# ONNX Runtime has wheels only for these versions, and not all our libraries have free-threaded ones.
is_supported() {
    "$1" -c '
import sys, sysconfig
is_usual = sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
sys.exit(not (is_usual and (3, 11) <= sys.version_info < (3, 15)))' 2>/dev/null
}

venv_from_installed_python() {
    local python
    for python in python3 python3.14 python3.13 python3.12 python3.11; do
        # Debian leaves ensurepip out until python3-venv is installed.
        if is_supported "$python" && "$python" -c 'import ensurepip' 2>/dev/null; then
            "$python" -m venv --clear .venv
            return
        fi
    done
    return 1
}

# uv finds a Python or downloads one. If the user has no uv, both are kept in .setup.
venv_from_uv() {
    local uv=(uv)
    echo "No Python from 3.11 to 3.14 is on the PATH, so uv will find or fetch one." >&2
    if ! command -v uv >/dev/null; then
        python3 -m venv --clear .setup/uv &&
            .setup/uv/bin/pip install --quiet --disable-pip-version-check -c requirements.lock uv ||
            return
        uv=(env "UV_PYTHON_INSTALL_DIR=$PWD/.setup/python" .setup/uv/bin/uv --no-cache --system-certs)
    fi
    "${uv[@]}" venv --quiet --clear --seed --no-project --python 'cpython>=3.11,<3.15' .venv
}

make_venv() {
    # An upgrade of the system's Python leaves a .venv that runs, but has lost its packages.
    is_supported .venv/bin/python && .venv/bin/python -c 'import pip' 2>/dev/null && return
    venv_from_installed_python && return
    # shellcheck disable=SC2046
    command -v uv >/dev/null || install_packages $(packages_for python3) || true
    venv_from_installed_python || venv_from_uv && return
    echo "YazSes needs a Python from 3.11 to 3.14, and none could be fetched." \
        "Check the network, or install one with its venv module, and run this again." >&2
    if is_mac; then echo "Apple's own python3 can fetch one, after: xcode-select --install" >&2; fi
    return 1
}

checksum() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

# Makes .venv, and installs into it what the arguments tell pip, at the locked versions.
install_python() {
    make_venv
    local wanted
    wanted=$(cat pyproject.toml requirements.lock <(echo "$PWD $*") | checksum)
    if [ "$wanted" != "$(cat .venv/installed 2>/dev/null)" ]; then
        echo "Installing Python packages into $PWD/.venv" >&2
        .venv/bin/python -m pip install --quiet --disable-pip-version-check -c requirements.lock "$@"
        .venv/bin/python -m compileall -q yazses bridge # pip leaves an editable install uncompiled.
        echo "$wanted" >.venv/installed
    fi
}
