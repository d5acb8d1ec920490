"""A private PulseAudio. What plays into the `room` reaches the microphone; the speaker does not."""

import contextlib
import subprocess
import time
import wave

import av
import numpy as np

from tests.rig.processes import Programs, end, wait_for_server, wait_until

RATE = 48_000
MICROPHONE = "Büro Headset Mono"
"""The name that a desktop would show."""
SCRIPT = """\
load-module module-native-protocol-unix socket={socket} auth-anonymous=1
load-module module-null-sink sink_name=speaker rate={rate} channels=1 norewinds=1
set-default-sink speaker
"""


def write_wav(path, samples, rate):
    with wave.open(str(path), "wb") as out:
        out.setparams((1, 2, rate, 0, "NONE", ""))
        out.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    return path


def read_audio(path, rate=16_000):
    """A file's mono samples. It does not level them, as the product's own reader does."""
    resampler = av.AudioResampler("s16", "mono", rate)
    with av.open(str(path)) as container:
        frames = [*container.decode(audio=0), None]
    parts = [part.to_ndarray()[0] for frame in frames for part in resampler.resample(frame)]
    return np.concatenate(parts).astype(np.float32) / 32768


class SoundServer(Programs):
    ALSA_PLUGIN = "pulse"

    def __init__(self, root, env):
        super().__init__(env, root / "sound.log")
        self._root, self._socket = root, root / "runtime_dir/pulse/native"
        self._socket.parent.mkdir(mode=0o700)
        (root / "asound.conf").write_text(f"pcm.!default {{ type {self.ALSA_PLUGIN} }}\n")
        env.update(PULSE_SERVER=f"unix:{self._socket}", ALSA_CONFIG_PATH=str(root / "asound.conf"))

    def up(self):
        self._socket.unlink(missing_ok=True)
        script = self._root / "pulse.pa"
        script.write_text(SCRIPT.format(socket=self._socket, rate=RATE))
        options = "-n --daemonize=no --exit-idle-time=-1 --realtime=no --high-priority=no"
        self.server = self.start("pulseaudio", *options.split(), "-F", script)
        wait_for_server(self._socket, "PulseAudio")
        self._microphones, self._rooms = {}, set()
        self.plug()
        self.make_default("mic")
        self._keep_awake("speaker")

    def plug(self, node="mic", name=MICROPHONE, room="room"):
        """Add a microphone that hears what is said in `room`."""
        if is_new := room not in self._rooms:
            self._rooms.add(room)
            self._load("null-sink", f"sink_name={room} rate={RATE} channels=1 norewinds=1")
        described = f"source_properties='device.description=\"{name}\"'"
        options = f"source_name={node} master={room}.monitor {described}"
        self._microphones[node] = self._load("remap-source", options)
        if is_new:  # Not sooner: a listener to the default source would follow it to this one.
            self._keep_awake(room)
        with self.recording(node):
            pass

    def unplug(self, node="mic"):
        self.run("pactl", "unload-module", self._microphones.pop(node))

    def make_default(self, node):
        self.run("pactl", "set-default-source", node)

    def say(self, path, room="room"):
        """Play a file into a microphone's room, or on the `speaker`. Return when it has played."""
        self.run(*self._player(path, room))

    def start_saying(self, path, room="room"):
        return self.start(*self._player(path, room))

    def microphone_is_open(self, node="mic"):
        sources = [
            line.split() for line in self.run("pactl", "list", "short", "sources").splitlines()
        ]
        [mic] = [source[0] for source in sources if source[1] == node]
        readers = self.run("pactl", "list", "short", "source-outputs").splitlines()
        return any(line.split()[1] == mic for line in readers)

    @contextlib.contextmanager
    def recording(self, source="speaker.monitor"):
        """Yields a function that returns the samples so far."""
        raw = self._root / "recording.raw"
        with raw.open("wb") as out:
            recorder = self._listen(source, out)
        try:
            wait_until(lambda: raw.stat().st_size, f"sound from {source}")
            yield lambda: np.fromfile(raw, "<i2") / 32768
            time.sleep(0.1)  # The last sound is still on its way.
        finally:
            end(recorder)

    def _listen(self, source, out):
        options = f"--latency-msec=10 --format=s16le --rate={RATE} --channels=1"
        return self.start("parec", "-d", source, *options.split(), stdout=out)

    def _player(self, path, room):
        return "paplay", f"--device={room}", "--latency-msec=40", str(path)

    def _load(self, module, options):
        return self.run("pactl", "load-module", f"module-{module}", options).strip()

    def _keep_awake(self, sink):
        """A null sink with no listener sleeps for two seconds at a time."""
        self._listen(f"{sink}.monitor", subprocess.DEVNULL)
