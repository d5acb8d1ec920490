"""A private PulseAudio. What plays into the `room` reaches the microphone; the speaker does not."""

import contextlib
import subprocess
import time
import wave

import av
import numpy as np

from tests.rig.processes import Programs, end, wait_for_server, wait_until

RATE = 48_000
SCRIPT = """\
load-module module-native-protocol-unix socket={socket} auth-anonymous=1
load-module module-null-sink sink_name=room rate={rate} channels=1 norewinds=1
load-module module-null-sink sink_name=speaker rate={rate} channels=1 norewinds=1
load-module module-remap-source source_name=mic master=room.monitor
set-default-source mic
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
    def __init__(self, root, env):
        super().__init__(env, root / "sound.log")
        self._root, self._socket = root, root / "pulse.sock"
        (root / "pulse.pa").write_text(SCRIPT.format(socket=self._socket, rate=RATE))
        (root / "asound.conf").write_text(
            "pcm.!default { type pulse }\nctl.!default { type pulse }\n"
        )
        env.update(PULSE_SERVER=f"unix:{self._socket}", ALSA_CONFIG_PATH=str(root / "asound.conf"))

    def up(self):
        self._socket.unlink(missing_ok=True)
        options = "-n --daemonize=no --exit-idle-time=-1 --realtime=no --high-priority=no"
        self.server = self.start("pulseaudio", *options.split(), "-F", self._root / "pulse.pa")
        wait_for_server(self._socket, "PulseAudio")
        for source in ("room.monitor", "speaker.monitor"):
            # A null sink with no listener sleeps for two seconds at a time.
            self._listen(source, subprocess.DEVNULL)
        with self.recording("mic"):
            pass

    def say(self, path):
        """Play a file into the microphone, and return when it has played."""
        self.run(*self._player(path))

    def start_saying(self, path):
        return self.start(*self._player(path))

    def microphone_is_open(self):
        sources = [
            line.split() for line in self.run("pactl", "list", "short", "sources").splitlines()
        ]
        [mic] = [source[0] for source in sources if source[1] == "mic"]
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

    def _player(self, path):
        return "paplay", "--device=room", "--latency-msec=40", str(path)
