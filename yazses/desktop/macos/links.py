"""Hand a link to the application that macOS has for its scheme."""

from AppKit import NSURL, NSWorkspace

from yazses.faults import Fault, YazsesError


def open_link(url: str) -> None:
    if not (link := NSURL.URLWithString_(url)) or not NSWorkspace.sharedWorkspace().openURL_(link):
        raise YazsesError(Fault.CANNOT_OPEN)
