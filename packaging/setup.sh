#!/usr/bin/env bash
# Install YazSes from this checkout, fetch its model and start dictation. Safe to run again.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/packages.sh
source packaging/python.sh

project=.
for option in "$@"; do
    case "$option" in
    --yes) ASSUME_YES=1 ;;
    --voice) project='.[voice]' ;;
    *)
        echo "usage: $0 [--yes] [--voice]" >&2
        echo "  --yes    install system packages without asking" >&2
        echo "  --voice  add the voice, so that agents can ask questions aloud" >&2
        [ "$option" = --help ] || exit 2
        exit
        ;;
    esac
done

# ONNX Runtime has wheels for no other Mac.
if is_mac && { [ "$(uname -m)" != arm64 ] || [ "$(sw_vers -productVersion | cut -d. -f1)" -lt 14 ]; }; then
    echo "YazSes needs macOS 14 or later on Apple silicon, in a terminal without Rosetta." >&2
    exit 1
fi

needs=(libpulse libxkbcommon)
# PortAudio is only for machines with no sound server, and evdev has wheels only for x86-64.
[ -n "${PULSE_SERVER:-}" ] || [ -S "${XDG_RUNTIME_DIR:-}/pulse/native" ] || needs+=(portaudio)
[ "$(uname -m)" = x86_64 ] || needs+=(gcc)
# shellcheck disable=SC2046
install_packages $(packages_for "${needs[@]}") || true # `yazses start` says what it then lacks.
# These are asked for apart, so that a distribution that lacks one still gets the others.
# shellcheck disable=SC2046
install_packages $(packages_for overlay) || echo "Until then, there is no overlay." >&2
install_python -e "$project"

bin=$HOME/.local/bin
mkdir -p "$bin"
for program in .venv/bin/yazses*; do
    link=$bin/$(basename "$program")
    if [ ! -e "$link" ]; then
        ln -sf "$PWD/$program" "$link"
    elif [ ! "$link" -ef "$program" ]; then
        echo "$link is another program, and stays. This one is $PWD/$program." >&2
    fi
done
[[ ":$PATH:" == *":$bin:"* ]] || echo "To run yazses by name: export PATH=\"$bin:\$PATH\"" >&2

echo "Fetching the first speech model (293 MB) if it is missing, and transcribing a sample:" >&2
.venv/bin/yazses transcribe yazses/audio/sample.ogg
[ "$project" = . ] || echo "The voice (326 MB) is fetched when first used: yazses say hello" >&2
if [ -t 0 ] && [ -z "${ASSUME_YES:-}" ] && .venv/bin/yazses config show | grep -q 'closing_phrase = ""' &&
    agrees 'Should a dictation that ends with "press enter" be submitted at once?' n; then
    .venv/bin/yazses config set commands.closing_phrase "press enter"
fi
.venv/bin/yazses restart
if [ -t 2 ] && .venv/bin/yazses status | grep -q ^Installing; then
    echo "Dictation works already. Ctrl+C hides this bar, and the download goes on." >&2
    .venv/bin/yazses models progress || true
fi
