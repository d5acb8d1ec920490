"""A private PipeWire under WirePlumber, with the same room, microphone and speaker as `sound`."""

import json

from tests.rig.processes import end, wait_for_server, wait_until
from tests.rig.sound import MICROPHONE, RATE, SoundServer
from yazses.desktop.linux.sound.pipewire import objects_in

CONFIGURATION = {
    "pipewire/pipewire.conf.d/speaker.conf": """
        context.objects = [{
            factory = adapter
            args = {
                factory.name = support.null-audio-sink, media.class = Audio/Sink
                node.name = speaker, node.description = Speakers, audio.position = [ MONO ]
                priority.session = 2000
            }
        }]""",
    # The machine's own cards and cameras are left alone. WirePlumber 0.4 reads Lua; 0.5 does not.
    "wireplumber/main.lua.d/90-enable-all.lua": 'load_module("metadata") device_defaults.enable()',
    "wireplumber/bluetooth.lua.d/90-enable-all.lua": "",
    "wireplumber/wireplumber.conf.d/no-hardware.conf": """
        wireplumber.profiles.main = {
            hardware.audio = disabled, hardware.bluetooth = disabled
            hardware.video-capture = disabled, support.dbus = disabled
        }""",
}


class PipeWire(SoundServer):
    """As desktops run it: with the service that speaks PulseAudio's protocol."""

    ALSA_PLUGIN = "pipewire"
    SERVICES = ("wireplumber", "pipewire-pulse")

    def up(self):
        self.env.pop("PULSE_SERVER", None)  # A desktop's server is found in the usual place.
        for name, text in CONFIGURATION.items():
            (path := self._root / "config_home" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        self.server = self.start("pipewire")
        wait_for_server(self._root / "runtime_dir/pipewire-0", "PipeWire")
        for service in self.SERVICES:
            self.start(service)
        if "pipewire-pulse" in self.SERVICES:
            wait_for_server(self._socket, "PipeWire's PulseAudio service")
        self._microphones = {}
        self.plug()

    def plug(self, node="mic", name=MICROPHONE, room="room"):
        ends = [
            {"media.class": "Audio/Sink", "node.name": room, "priority.session": 1},
            {"media.class": "Audio/Source", "node.name": node, "node.description": name},
        ]
        ends[1]["priority.session"] = 2500  # As a real microphone has.
        sink, source = (json.dumps(each, ensure_ascii=False) for each in ends)
        options = f"--capture-props={sink}", f"--playback-props={source}"
        self._microphones[node] = self.start("pw-loopback", "-m", "[MONO]", *options)
        wait_until(lambda: {node, room} <= self._nodes().keys(), self._log.read_text)
        wait_until(lambda: self._default_source() in self._microphones, self._log.read_text)

    def unplug(self, node="mic"):
        end(self._microphones.pop(node))
        wait_until(lambda: node not in self._nodes(), "the microphone to go")

    def make_default(self, node):
        self.run("wpctl", "set-default", str(self._nodes()[node]))
        wait_until(lambda: self._default_source() == node, "the new default")

    def microphone_is_open(self, node="mic"):
        links = [each["info"] for each in self._graph() if each["type"].endswith(":Link")]
        return self._nodes()[node] in {link["output-node-id"] for link in links}

    def _listen(self, source, out):
        node, _, monitor = source.partition(".")
        options = f"--target={node} --format=s16 --rate={RATE} --channels=1 --latency=10ms"
        of_a_sink = f"--properties={{ stream.capture.sink={json.dumps(bool(monitor))} }}"
        return self.start("pw-record", *options.split(), of_a_sink, "-", stdout=out)

    def _player(self, path, room):
        return "pw-play", f"--target={room}", "--latency=40ms", str(path)

    def _graph(self):
        return objects_in(self.run("pw-dump"))

    def _nodes(self):
        nodes = [each for each in self._graph() if each["type"].endswith(":Node")]
        return {each["info"]["props"]["node.name"]: each["id"] for each in nodes}

    def _default_source(self):
        entries = [entry for each in self._graph() for entry in each.get("metadata", [])]
        values = {entry["key"]: entry["value"] for entry in entries}
        return values.get("default.audio.source", {}).get("name")


class BarePipeWire(PipeWire):
    """Without that service."""

    SERVICES = ("wireplumber",)
