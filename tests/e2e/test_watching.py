"""The tray icon, the waybar module and the live status show when the microphone is open."""

import json
import os
import pty
import re
import subprocess

import pytest
from jeepney import DBusAddress, HeaderFields, Properties, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection

from tests.rig.desktop import BIN, Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken

SAID = "Then write down what changed."


@pytest.fixture(scope="module")
def desk():
    with Desktop() as desktop:
        yield desktop.up().start_daemon()


def test_the_tray_icon_joins_a_bar_that_starts_later(desk):
    with open_dbus_connection(desk.env["DBUS_SESSION_BUS_ADDRESS"]) as bar:

        def wait_for(member):
            while (message := bar.receive(timeout=30)).header.fields.get(
                HeaderFields.member
            ) != member:
                pass
            return message.body

        def ask(call):
            return bar.send_and_get_reply(call, timeout=30).body

        bar.send(message_bus.AddMatch("member='NewStatus'"))
        bar.send(message_bus.RequestName("org.kde.StatusNotifierWatcher"))
        [name] = wait_for("RegisterStatusNotifierItem")
        item = Properties(DBusAddress("/StatusNotifierItem", name, "org.kde.StatusNotifierItem"))
        [shown] = ask(item.get_all())
        assert shown["IconName"] == ("s", "audio-input-microphone")
        menu = DBusAddress(shown["Menu"][1], name, "com.canonical.dbusmenu")
        assert "is closed" in str(ask(new_method_call(menu, "GetLayout", "iias", (0, -1, []))))

        desk.client.record("start")
        assert wait_for("NewStatus") == ("NeedsAttention",)
        assert desk.sound.microphone_is_open()
        assert ask(item.get("IconName")) == (("s", "media-record"),)
        desk.client.record("cancel")
        assert wait_for("NewStatus") == ("Active",)


def test_a_terminal_shows_the_level_and_the_words_so_far(desk):
    recording, (screen, terminal), shown = spoken(SAID), pty.openpty(), bytearray()
    follower = desk.screen.start(BIN / "yazses", "status", "--follow", stdout=terminal)

    def wait_for(pattern):
        while not re.search(pattern, shown.decode(errors="replace")):
            shown.extend(os.read(screen, 4096))

    wait_for("idle")
    desk.client.record("start")
    wait_for("holding ░{12}")
    desk.sound.say(recording)
    wait_for("holding ████")
    wait_for("holding [█░]{12} .*what changed")
    desk.client.record("cancel")
    follower.terminate()
    assert b"\n" not in shown


def test_waybar_follows_the_daemon_to_its_end(desk):
    desk.wait_for_state("idle")
    wait_until(lambda: not desk.client.status().microphone_open, "the microphone to close")
    module = desk.screen.start(BIN / "yazses", "status", "--waybar", stdout=subprocess.PIPE)
    classes = (json.loads(line)["class"] for line in module.stdout)
    assert next(classes) == ["idle"]
    desk.client.record("start")
    assert ["holding", "open"] in classes
    desk.programs.stop()
    assert ["stopped"] in classes
