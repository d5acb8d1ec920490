"""What macOS lets this process do. It gives a permission to the application that started it."""

import ctypes
import functools
from typing import Any

import ApplicationServices as ax
import objc
import Quartz

FRAMEWORKS = "/System/Library/Frameworks"
RESTRICTED, DENIED = 1, 2
"""These are values of AVAuthorizationStatus. With any other, recording works or macOS asks."""

_carbon = ctypes.CDLL(f"{FRAMEWORKS}/Carbon.framework/Carbon")
_carbon.IsSecureEventInputEnabled.restype = ctypes.c_bool


def may_control() -> bool:
    """Accessibility allows typing, and a tap that may swallow the hotkey."""
    return bool(ax.AXIsProcessTrusted())


@functools.cache
def ask_for_control() -> None:
    """Show the dialog only once, however often the daemon tries again."""
    ax.AXIsProcessTrustedWithOptions({ax.kAXTrustedCheckOptionPrompt: True})


def may_listen() -> bool:
    """Accessibility includes Input Monitoring, unless the user has turned that off."""
    return bool(Quartz.CGPreflightListenEventAccess())


def may_record() -> bool:
    ctypes.CDLL(f"{FRAMEWORKS}/AVFoundation.framework/AVFoundation")
    status = objc.lookUpClass("AVCaptureDevice").authorizationStatusForMediaType_("soun")
    return status not in (RESTRICTED, DENIED)


def is_input_secured() -> bool:
    """A password field turns Secure Input on, and no tap then sees any key but the modifiers."""
    return bool(_carbon.IsSecureEventInputEnabled())


def securing_pid() -> int:
    return int(_session().get("kCGSSessionSecureInputPID", 0))


def is_locked() -> bool:
    session = _session()
    return bool(
        session.get("CGSSessionScreenIsLocked") or not session.get("kCGSSessionOnConsoleKey")
    )


def _session() -> dict[str, Any]:
    return dict(Quartz.CGSessionCopyCurrentDictionary() or {})
