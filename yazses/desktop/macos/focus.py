"""Which window has the keyboard. NSWorkspace cannot tell, as it is stale with no run loop."""

from typing import Any

import ApplicationServices as ax
import Quartz
from AppKit import NSRunningApplication

from yazses.actions import LOCK_SCREEN, Target, Window
from yazses.desktop.macos import permissions

PATIENCE_S = 0.25
ON_SCREEN = Quartz.kCGWindowListOptionOnScreenOnly | Quartz.kCGWindowListExcludeDesktopElements


def focus() -> Target:
    if permissions.is_locked() or not (window := _front()).pid:
        return LOCK_SCREEN
    application = NSRunningApplication.runningApplicationWithProcessIdentifier_(window.pid)
    bundle = (application and application.bundleIdentifier()) or ""
    return Target(f"{window.pid} {window.id}", bundle.lower())


def titled() -> Window:
    """The application is asked directly, as the system does not name one built on Chromium."""
    window = _front()
    application = ax.AXUIElementCreateApplication(window.pid)
    title = _attribute(_attribute(application, ax.kAXFocusedWindowAttribute), ax.kAXTitleAttribute)
    return Window(window.pid, str(title or ""), window.id)


def _front() -> Window:
    """Only Accessibility sees a panel such as Spotlight take the keys. Some programs lack it."""
    listed = Quartz.CGWindowListCopyWindowInfo(ON_SCREEN, Quartz.kCGNullWindowID) or ()
    windows = [it for it in listed if it[Quartz.kCGWindowLayer] == 0]  # They are front to back.
    everything = ax.AXUIElementCreateSystemWide()
    ax.AXUIElementSetMessagingTimeout(everything, PATIENCE_S)
    if application := _attribute(everything, ax.kAXFocusedApplicationAttribute):
        _, pid = ax.AXUIElementGetPid(application, None)
    else:
        pid = windows[0][Quartz.kCGWindowOwnerPID] if windows else 0
    own = (it[Quartz.kCGWindowNumber] for it in windows if it[Quartz.kCGWindowOwnerPID] == pid)
    return Window(int(pid), id=int(next(own, 0)))


def _attribute(element: Any, name: str) -> Any:
    return element and ax.AXUIElementCopyAttributeValue(element, name, None)[1]
