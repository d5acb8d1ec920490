"""Who this process runs as, and access lists that admit nobody else."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

import ntsecuritycon
import pywintypes
import win32api
import win32con
import win32security as security
import winerror

INHERITED = security.OBJECT_INHERIT_ACE | security.CONTAINER_INHERIT_ACE


@contextlib.contextmanager
def as_os_errors() -> Iterator[None]:
    """pywin32's errors are not Python's."""
    try:
        yield
    except pywintypes.error as error:
        raise OSError(0, error.strerror, None, error.winerror) from error


@functools.cache
def user() -> Any:
    return _fact(win32api.GetCurrentProcess(), security.TokenUser)[0]


def text_of(account: Any) -> str:
    return str(security.ConvertSidToStringSid(account))


def only_the_user(inheritance: int = 0) -> Any:
    admitted = security.ACL()
    rights = ntsecuritycon.FILE_ALL_ACCESS
    admitted.AddAccessAllowedAceEx(security.ACL_REVISION, inheritance, rights, user())
    return admitted


def private() -> Any:
    """Return the attributes for a new object that the user owns, and that nobody else can open."""
    attributes = security.SECURITY_ATTRIBUTES()
    attributes.bInheritHandle = False
    attributes.SECURITY_DESCRIPTOR.SetSecurityDescriptorOwner(user(), False)
    attributes.SECURITY_DESCRIPTOR.SetSecurityDescriptorDacl(True, only_the_user(), False)
    return attributes


def outranks_us(pid: int) -> bool:
    """Windows drops the keys that we send to such a process, and shows us none of the user's."""
    if _fact(win32api.GetCurrentProcess(), security.TokenElevation):
        return False
    try:
        process = win32api.OpenProcess(win32con.PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
        return bool(_fact(process, security.TokenElevation))
    except pywintypes.error as error:
        return bool(error.winerror == winerror.ERROR_ACCESS_DENIED)


def _fact(process: Any, kind: int) -> Any:
    return security.GetTokenInformation(
        security.OpenProcessToken(process, win32con.TOKEN_QUERY), kind
    )
