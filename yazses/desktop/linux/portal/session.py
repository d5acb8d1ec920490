"""A session with one of the portal's interfaces."""

import contextlib
import time
from collections.abc import Callable
from itertools import count
from queue import Empty, Queue
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, Properties, new_method_call
from msgspec import Struct

from yazses.desktop.linux import bus
from yazses.desktop.linux.portal.connection import NAME, PATH, Connection, reason
from yazses.faults import Fault, YazsesError

TOKEN = "yazses"
"""This goes into an object path, so it has no dot. Plasma uses it if we have no app id."""

GRANTED, CANCELLED = 0, 1
QUICKEST_HUMAN_S = 1.0
WITH_DIALOG = ("Start", "BindShortcuts")
PATIENCE_S = 15
"""Any other request gets this long, as the portal waits for ever for a desktop that hangs."""

Options = dict[str, tuple[str, Any]]
OnSignal = Callable[[str, tuple[Any, ...]], None]


class Response(Struct, frozen=True):
    results: dict[str, Any]
    refusal: YazsesError | None

    def granted(self) -> dict[str, Any]:
        if self.refusal:
            raise self.refusal
        return self.results


class Session:
    def __init__(self, interface: str, lacking: Fault, on_signal: OnSignal | None = None) -> None:
        """Only finds out whether the desktop has the interface. The user is not yet asked."""
        self._address = DBusAddress(PATH, NAME, f"org.freedesktop.portal.{interface}")
        self._lacking, self._on_own_signal = lacking, on_signal
        self._responses: Queue[tuple[int, Options]] = Queue()
        self._numbers = count(1)
        self._handle = ""
        self.closed_by_desktop = False
        try:
            self.portal = Connection(self._on_signal)
        except bus.FAILURES as error:
            raise YazsesError(lacking, "There is no session D-Bus.") from error
        try:
            self.portal.introduce()
            [(_, version)] = self.portal.call(Properties(self._address).get("version"))
        except bus.FAILURES as error:
            self.close()
            raise YazsesError(lacking, f"The desktop has no {interface} portal.") from error
        self.version = int(version)

    def create(self, **options: tuple[str, Any]) -> None:
        options["session_handle_token"] = "s", TOKEN
        response = self._request("CreateSession", "a{sv}", [options])
        self._handle = response.granted()["session_handle"]

    def ask(self, method: str, signature: str, *arguments: Any) -> Response:
        """Make a call that may wait for the user in a dialog. The last argument is its options."""
        return self._request(method, f"o{signature}", [self._handle, *arguments])

    def call(self, method: str, signature: str, *arguments: Any) -> None:
        body = self._handle, *arguments
        self.portal.call(new_method_call(self._address, method, f"o{signature}", body))

    def check(self) -> None:
        if self.closed_by_desktop or self.portal.lost:
            raise YazsesError(self._lacking, "The desktop ended the portal session.")

    def close(self) -> None:
        self.portal.close()

    def _request(self, method: str, signature: str, body: list[Any]) -> Response:
        body[-1] = body[-1] | {"handle_token": ("s", f"{TOKEN}{next(self._numbers)}")}
        asked_at = time.monotonic()
        try:
            self.portal.call(new_method_call(self._address, method, signature, tuple(body)))
        except DBusErrorResponse as error:
            return Response({}, self._failure(f"The portal refused {method}: {reason(error)}"))
        answer, results = self._next_response(method, asked_at)
        # GNOME reports a dismissed dialog as a failure, so only the delay tells them apart.
        dismissed = answer == CANCELLED or time.monotonic() - asked_at > QUICKEST_HUMAN_S
        if answer == GRANTED:
            refusal = None
        elif dismissed and method in WITH_DIALOG:
            refusal = YazsesError(Fault.PERMISSION_DECLINED)
        else:
            refusal = self._failure(f"The portal's {method} failed.")
        return Response({name: value for name, (_, value) in results.items()}, refusal)

    def _next_response(self, method: str, asked_at: float) -> tuple[int, Options]:
        while True:
            with contextlib.suppress(Empty):
                return self._responses.get(timeout=QUICKEST_HUMAN_S)
            self.check()
            if method not in WITH_DIALOG and time.monotonic() - asked_at > PATIENCE_S:
                raise self._failure(f"The portal does not answer {method}.")

    def _failure(self, detail: str) -> YazsesError:
        return YazsesError(self._lacking, f"{detail} {self.portal.why_unregistered}".rstrip())

    def _on_signal(self, member: str, body: tuple[Any, ...]) -> None:
        if member == "Closed":
            self.closed_by_desktop = True
        elif member == "Response":
            self._responses.put(body)
        elif self._on_own_signal and body[:1] == (self._handle,):
            self._on_own_signal(member, body[1:])
