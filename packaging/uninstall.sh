#!/usr/bin/env bash
# Remove what setup.sh installed from this checkout. Your own files go only if you say so.
set -euo pipefail
cd "$(dirname "$0")/.."
source packaging/packages.sh

purge=
case "$*" in
'') ;;
--purge) purge=1 ;;
*)
    echo "usage: $0 [--purge]" >&2
    echo "  --purge  also remove settings, models, transcripts and system packages, unasked" >&2
    [ "$*" = --help ] || exit 2
    exit
    ;;
esac

# Prints an XDG folder. As the specification says, a relative value does not count.
xdg() {
    if [[ ${!1:-} = /* ]]; then echo "${!1}"; else echo "$HOME/$2"; fi
}
config=$(xdg XDG_CONFIG_HOME .config)
data=$(xdg XDG_DATA_HOME .local/share)
state=$(xdg XDG_STATE_HOME .local/state)

# A file that does not name this checkout belongs to another installation.
is_ours() {
    grep -qsF "$PWD/.venv/" "$1"
}

if [ -x .venv/bin/yazses ] && grep -qsF "$PWD/.venv/" "$HOME"/.claude/settings.json \
    "$HOME"/.codex/hooks.json "$HOME"/.gemini/settings.json "$config"/opencode/plugins/yazses.js; then
    .venv/bin/yazses connect --remove --yes >/dev/null || true # It has said what it left alone.
fi

offer_to_remove() {
    [ -e "$2" ] || return 0
    if [ -n "$purge" ] || agrees "Remove $1 ($2, $(du -sh "$2" | cut -f1))?" n; then
        rm -rf -- "$2"
    else
        echo "Kept $2" >&2
    fi
}

unit=$config/systemd/user/yazses.service
if .venv/bin/python -P -m yazses --version >/dev/null 2>&1; then
    .venv/bin/python -P -m yazses stop
fi
if is_ours "$unit"; then
    systemctl --user stop yazses.service 2>/dev/null || true # No systemd may be running.
    rm -f "$unit" "$config"/systemd/user/*.wants/yazses.service
    systemctl --user daemon-reload 2>/dev/null || true
fi
agent=$HOME/Library/LaunchAgents/yazses.daemon.plist
if is_ours "$agent"; then
    launchctl bootout "gui/$(id -u)/yazses.daemon" 2>/dev/null || true # It may not be loaded.
    rm "$agent"
fi
for entry in "$data"/applications/*[Yy]az[Ss]es.desktop; do
    if is_ours "$entry"; then rm "$entry"; fi
done
for link in "$HOME"/.local/bin/yazses*; do
    if [[ $(readlink "$link") = "$PWD"/.venv/* ]]; then rm "$link"; fi
done
rm -f "$HOME/.local/state/yazses/daemon.sock"

if is_mac; then # One folder holds all that no XDG variable has sent elsewhere.
    offer_to_remove "your settings, vocabulary, grammars, models, log, history and transcripts" \
        "$HOME/Library/Application Support/yazses"
fi
offer_to_remove "your settings, vocabulary and grammars" "$config/yazses"
offer_to_remove "the downloaded models" "$data/yazses"
offer_to_remove "the log, the history, and the transcripts of file jobs" "$state/yazses"

packages=()
while read -r package; do
    if is_installed "$package"; then packages+=("$package"); fi
done < <(sort -u "$PACKAGE_RECORD" 2>/dev/null)
if [ ${#packages[@]} -gt 0 ]; then
    if [ -n "$purge" ] || agrees "Remove the system packages that it added: ${packages[*]}?" n; then
        for package in "${packages[@]}"; do
            remove_package "$package" || echo "Kept $package, which could not be removed." >&2
        done
    fi
fi

rm -rf .venv .setup yazses.egg-info
find yazses bridge grammars -name __pycache__ -prune -exec rm -rf {} +
echo "YazSes is removed. You can now delete $PWD." >&2
