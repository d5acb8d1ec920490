#!/bin/sh
# Tap F9 (or the key given) to start and again to stop: GNOME tells no key's release.
# Run this once. Your other custom shortcuts stay.
set -eu
schema=org.gnome.settings-daemon.plugins.media-keys
ours=/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/yazses/
program=$(command -v yazses)

gsettings set "$schema.custom-keybinding:$ours" name 'YazSes dictation'
gsettings set "$schema.custom-keybinding:$ours" command "\"'$program' record toggle\""
gsettings set "$schema.custom-keybinding:$ours" binding "${1:-F9}"

others=$(gsettings get "$schema" custom-keybindings)
case $others in
*"$ours"*) ;;
*"[]") gsettings set "$schema" custom-keybindings "['$ours']" ;;
*) gsettings set "$schema" custom-keybindings "${others%]}, '$ours']" ;;
esac
yazses config set hotkey.backend none
