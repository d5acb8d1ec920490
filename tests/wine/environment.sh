# shellcheck shell=bash
# A Windows Python under Wine, with YazSes in a venv. Source this from the repository's root.

WINE_HOME=${XDG_CACHE_HOME:-$HOME/.cache}/yazses-tests/wine
WINE_SCRIPTS=$WINE_HOME/venv/Scripts
# Nothing offers to install .NET or a browser, and Microsoft's C library is used as on Windows.
export WINEPREFIX=$WINE_HOME/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;ucrtbase=n,b'
# micromamba gave Tcl a path with no drive.
export TCL_LIBRARY=Z:$WINE_HOME/python/Library/lib/tcl8.6

# tokenizers wants one function from a library that Wine 8 lacks. Wine has it under another name.
forward_process_prng() (
    cd "$(mktemp -d)" || exit
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >it.def
    echo 'int unused;' | gcc -c -xc - -fno-asynchronous-unwind-tables -fno-ident -o elf.o
    objcopy -O pe-x86-64 -R .note.GNU-stack elf.o coff.o
    ld -m i386pep --shared -e 0 it.def coff.o -o "$1/bcryptprimitives.dll"
)

# Windows lets any program use a processor's AMX instructions, and ONNX Runtime does. Linux allows
# them only after a request, which Wine 8 never makes. So a preloaded library makes it.
build_amx_request() {
    gcc -shared -fPIC -xc - -o "$1" <<'END'
#include <asm/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
enum { TILE_DATA = 18 };
__attribute__((constructor)) static void request(void) {
    syscall(SYS_arch_prctl, ARCH_REQ_XCOMP_PERM, TILE_DATA);
}
END
}

install_under_wine() {
    local wanted
    wanted=$(cat pyproject.toml requirements.lock tests/wine/environment.sh <(pwd) | sha256sum)
    install_packages wine wine64
    [ "$wanted" != "$(cat "$WINE_HOME/installed" 2>/dev/null)" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "Python for Windows comes from conda-forge. Install micromamba, and try again." >&2
        return 1
    fi
    rm -rf "$WINE_HOME"
    mkdir -p "$WINE_HOME"
    micromamba create --quiet --yes --prefix "$WINE_HOME/python" --platform win-64 \
        --override-channels --channel conda-forge python=3.11
    forward_process_prng "$WINE_HOME/python"
    build_amx_request "$WINE_HOME/amx.so"
    DISPLAY='' wine wineboot --init
    DISPLAY='' wine winecfg -v win10
    wine "$WINE_HOME/python/python.exe" -m venv --without-pip "Z:$WINE_HOME/venv"
    # pip is slow under Wine, so it makes only our own commands.
    .venv/bin/uv pip install --quiet --target "$WINE_HOME/venv/Lib/site-packages" --only-binary :all: \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 --compile-bytecode \
        --constraints requirements.lock --requirements pyproject.toml --extra voice \
        hypothesis jiwer mcp pip pytest pytest-asyncio pytest-timeout pytest-xdist setuptools \
        whisper-normalizer
    wine "$WINE_SCRIPTS/python.exe" -m pip install --quiet --isolated --no-index --no-deps \
        --no-build-isolation --editable .
    echo "$wanted" >"$WINE_HOME/installed"
}
