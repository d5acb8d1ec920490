"""The tray's menu, driven over D-Bus as a panel drives it."""

import time

import pytest
from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.rig.dictating import wait_for_text
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words

SAID = "Then write down what changed."


class Panel:
    def __init__(self, bus, pid):
        name = f"org.kde.StatusNotifierItem-{pid}-1"
        self._bus, self._menu = bus, DBusAddress("/Menu", name, "com.canonical.dbusmenu")

    def open(self):
        """Return each item's id and properties, by its label."""
        self._call("AboutToShow", "i", 0)
        nodes = [self._call("GetLayout", "iias", 0, -1, [])[1]]
        for node in nodes:
            nodes += [child for _, child in node[2]]
        return {it["label"][1]: (id, it) for id, it, _ in nodes if "label" in it}

    def click(self, label):
        self._call("Event", "isvu", self.open()[label][0], "clicked", ("i", 0), 0)

    def is_chosen(self, label):
        return self.open()[label][1]["toggle-state"] == ("i", 1)

    def _call(self, method, signature, *body):
        call = new_method_call(self._menu, method, signature, body)
        return unwrap_msg(self._bus.send_and_get_reply(call, timeout=30))


@pytest.fixture
def panel(desk):
    with open_dbus_connection(desk.env["DBUS_SESSION_BUS_ADDRESS"]) as bus:
        yield Panel(bus, desk.daemon.pid)


def test_a_dictation_is_typed_again_and_a_setting_hides_its_words(desk, panel):
    said = desk.dictate(SAID)
    panel.click(said)
    wait_for_text(desk.terminal, f"{said} {said}")
    desk.yazses("config", "set", "feedback.show_words", "false")
    assert said not in panel.open() and "Dictation 1" in panel.open()


def test_a_pause_closes_the_microphone_and_keeps_it_closed(desk, panel):
    desk.yazses("config", "set", "audio.preroll_ms", "300")
    desk.client.record("continuous")
    wait_until(lambda: "The microphone is open until you stop it" in panel.open(), panel.open)
    panel.click("Pause dictation")
    wait_until(lambda: not desk.sound.microphone_is_open(), "the microphone to close")
    desk.screen.key_down("Control_R")
    time.sleep(0.4)
    assert (desk.client.status().paused, desk.sound.microphone_is_open()) == (True, False)
    desk.screen.key_up("Control_R")
    assert "yazses record resume" in desk.yazses("record", "start").stderr
    panel.click("Resume dictation")
    wait_until(desk.sound.microphone_is_open, "the pre-roll to open the microphone again")
    desk.yazses("config", "set", "audio.preroll_ms", "0")


def test_the_microphone_and_the_model_are_chosen(desk, panel):
    recording = spoken(SAID)
    desk.sound.plug("second", "Desk Microphone", room="office")
    assert panel.is_chosen("Automatic") and not panel.is_chosen("Desk Microphone")
    panel.click("Desk Microphone")
    panel.click("base")
    wait_until(lambda: "Model: base" in panel.open(), desk.daemon_output, seconds=120)
    assert panel.is_chosen("Desk Microphone") and panel.is_chosen("base")
    desk.press()
    desk.sound.say(recording, room="office")
    desk.release()
    assert words(desk.typed()) == words(SAID)
