"""A private session bus, with a notification server that keeps what it is shown."""

import contextlib
import threading

from jeepney import HeaderFields, message_bus, new_method_return
from jeepney.io.blocking import open_dbus_connection

from tests.rig.processes import Programs, wait_for_server, wait_until

CONFIG = """<busconfig><type>session</type><listen>unix:path={socket}</listen>
<servicedir>{services}</servicedir>
<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
</policy></busconfig>"""


class Notifications(Programs):
    def __init__(self, root, env):
        super().__init__(env, root / "bus.log")
        self._socket, self._config = root / "bus", root / "bus.conf"
        self.services = root / "services"
        """The bus starts on demand what this folder describes, and nothing of the machine's."""
        self.services.mkdir()
        self._config.write_text(CONFIG.format(socket=self._socket, services=self.services))
        env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={self._socket}"
        self.shown = []

    def up(self):
        self.start("dbus-daemon", "--nofork", f"--config-file={self._config}")
        wait_for_server(self._socket, "D-Bus")
        bus = open_dbus_connection(self.env["DBUS_SESSION_BUS_ADDRESS"])
        bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.Notifications"))
        threading.Thread(target=self._serve, args=[bus], daemon=True).start()

    def wait_for(self, words):
        wait_until(lambda: any(words in body for body in self.shown), lambda: (words, self.shown))

    def _serve(self, bus):
        with bus, contextlib.suppress(OSError):
            while message := bus.receive():
                if message.header.fields.get(HeaderFields.member) == "Notify":
                    self.shown.append(message.body[4])
                    bus.send(new_method_return(message, "u", (len(self.shown),)))
