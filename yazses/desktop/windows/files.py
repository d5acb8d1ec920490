"""Who the user is, which files are theirs, and which paths are safe to open."""

import contextlib
import glob
import os
import re
import stat
from pathlib import Path

import pywintypes
import win32api
import win32con
import win32security

from yazses.desktop.windows import security
from yazses.faults import Fault, YazsesError

WITHOUT_WAITING = 0
"""Opening a file never waits here."""
LINKS = (stat.IO_REPARSE_TAG_SYMLINK, stat.IO_REPARSE_TAG_MOUNT_POINT)
"""The second is a junction. Other tags, such as OneDrive's, mark ordinary files."""
MOST_LINKS = 63
TRUSTED = ("S-1-5-18", "S-1-5-32-544", "S-1-3-4")
"""These are SYSTEM, the administrators, and the folder's owner."""

_ON_A_DRIVE = re.compile(r"[A-Za-z]:[\\/]")
_LOCAL = re.compile(r"(\\\\\?\\)?([A-Za-z]:|Volume\{[-0-9a-f]+\})\\", re.IGNORECASE)
_DEVICE = re.compile(
    r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\..*)?", re.IGNORECASE
)
_MISREAD = re.compile(r"""[:<>"|?*\x00-\x1f]|.\.$| $""")
"""A colon starts a stream's name, and Windows drops the dots and spaces at a name's end."""


def account_names() -> set[str]:
    with contextlib.suppress(pywintypes.error):  # A local account may have no full name.
        return set(win32api.GetUserNameEx(win32con.NameDisplay).replace(",", " ").split())
    return set()


def is_ours(path: Path) -> bool:
    """Administrators own what the user has made with their rights, and can take any file anyway."""
    administrators = win32security.CreateWellKnownSid(win32security.WinBuiltinAdministratorsSid)
    with security.as_os_errors():
        found = win32security.GetFileSecurity(str(path), win32security.OWNER_SECURITY_INFORMATION)
    return found.GetSecurityDescriptorOwner() in (security.user(), administrators)


def is_link(entry: "Path | os.DirEntry[str]") -> bool:
    try:
        return entry.stat(follow_symlinks=False).st_reparse_tag in LINKS
    except OSError:
        return False


def close_to_others(folder: Path) -> None:
    """Setting a list visits every file below, so that is done only if it is needed."""
    if not is_closed_to_others(folder):
        parts = win32security.DACL_SECURITY_INFORMATION
        parts |= win32security.PROTECTED_DACL_SECURITY_INFORMATION
        admitted = security.only_the_user(security.INHERITED)
        with security.as_os_errors():
            win32security.SetNamedSecurityInfo(
                str(folder), win32security.SE_FILE_OBJECT, parts, None, None, admitted, None
            )


def is_closed_to_others(folder: Path) -> bool:
    """The system itself and its administrators are no others, as root is none on Linux."""
    with security.as_os_errors():
        found = win32security.GetFileSecurity(str(folder), win32security.DACL_SECURITY_INFORMATION)
    if (admitted := found.GetSecurityDescriptorDacl()) is None:
        return False
    entries = map(admitted.GetAce, range(admitted.GetAceCount()))
    allowed = (it[-1] for it in entries if it[0][0] == win32security.ACCESS_ALLOWED_ACE_TYPE)
    return set(map(security.text_of, allowed)) <= {security.text_of(security.user()), *TRUSTED}


def is_plain_path(given: str) -> bool:
    """Whether it starts with a drive, and names no device and no alternate stream."""
    names = re.split(r"[\\/]", given)[1:]
    return bool(_ON_A_DRIVE.match(given)) and all(map(is_plain_name, names))


def is_plain_name(name: str) -> bool:
    return not (_DEVICE.fullmatch(name) or _MISREAD.search(name))


def expanded(argument: str) -> list[str]:
    """Windows's shells leave `~`, `*` and `?` to the program. Brackets are ordinary characters."""
    if '"' in argument:
        detail = f"{argument}: a backslash just before a closing quote hides it. Leave it out."
        raise YazsesError(Fault.FILE_NOT_FOUND, detail)
    path = re.sub(r"^~(?=[\\/]|$)", lambda _: str(Path.home()), argument)
    if not re.search(r"[*?]", os.path.splitdrive(path)[1]):
        return [path]
    if not (found := sorted(glob.glob(path.replace("[", "[[]")))):  # noqa: PTH207 It may be absolute.
        raise YazsesError(Fault.FILE_NOT_FOUND, f"Nothing matches {argument}.")
    return found


def links_to_a_share(path: Path) -> bool:
    """Merely looking at a share sends its host the user's credentials, so no link is followed."""
    for _ in range(MOST_LINKS):
        if not (link := next(filter(is_link, [*reversed(path.parents), path]), None)):
            return False
        path = link.parent / link.readlink() / path.relative_to(link)
        if not _LOCAL.match(str(path)):
            break
    return True
