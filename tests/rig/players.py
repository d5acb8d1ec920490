"""A media player on the rig's session bus. It has MPRIS's interface, and plays nothing."""

import contextlib
import threading

from jeepney import HeaderFields, MessageType, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection


class Player:
    def __init__(self, desktop, name, status):
        """With no `status`, it hangs."""
        self.status, self.calls = status, []
        self._bus = open_dbus_connection(desktop.env["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(f"org.mpris.MediaPlayer2.{name}"))
        threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self):
        with self._bus as bus, contextlib.suppress(OSError):
            while call := bus.receive():
                if call.header.message_type is not MessageType.method_call or not self.status:
                    continue
                if (method := call.header.fields[HeaderFields.member]) == "Get":
                    bus.send(new_method_return(call, "v", (("s", self.status),)))
                else:
                    self.calls.append(method)
                    self.status = {"Pause": "Paused", "Play": "Playing"}[method]
                    bus.send(new_method_return(call))
