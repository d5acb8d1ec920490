"""Sound through PipeWire's own programs, where it runs without its PulseAudio service."""

import json
import select
import subprocess
from typing import Any

import numpy as np

from yazses.desktop import sound
from yazses.desktop.posix import programs
from yazses.desktop.sound import TIMEOUT_S, Block, Sound, Source

SOURCE_CLASSES = ("Audio/Source", "Audio/Source/Virtual", "Audio/Duplex")
PIPE_BYTES = 4096
"""With a larger pipe, writing would end long before the sound does, and could not be cut short."""


def answers() -> bool:
    """PipeWire may also run only to share the screen, and then has no sound devices."""
    try:
        return any(node.get("media.class", "").startswith("Audio/") for node in _nodes(_dump()))
    except TimeoutError:
        raise
    except OSError:
        return False


def sources() -> list[Source]:
    graph = _dump()
    defaults = [
        entry["value"]
        for each in graph
        for entry in each.get("metadata") or []
        if entry["key"] == "default.audio.source"
    ]
    return [
        Source(
            name := str(node["node.name"]),
            str(node.get("node.description", name)),
            is_default={"name": name} in defaults,
        )
        for node in _nodes(graph)
        if node.get("media.class") in SOURCE_CLASSES
    ]


class Stream:
    """One channel of floats, through a pipe to `pw-cat`."""

    def __init__(self, rate: int, buffer_s: float, *options: str) -> None:
        self.rate = rate
        # Since version 1.4, pw-cat adds or expects a header unless it is told otherwise.
        raw = ["--raw"] if b"--raw" in _output_of("pw-cat", "--help") else []
        shape = f"--format=f32 --channels=1 --rate={rate} --latency={round(rate * buffer_s)}"
        self._process = subprocess.Popen(
            [_find("pw-cat"), *options, *raw, *shape.split(), "-"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            pipesize=PIPE_BYTES,
        )

    def close(self) -> None:
        with self._process:
            self._process.kill()


class InputStream(Stream):
    def __init__(self, source: Source) -> None:
        # When a microphone is unplugged, PipeWire moves its recordings to the speakers' monitor.
        stay = "--properties={ node.dont-reconnect=true node.dont-fallback=true }"
        # pw-cat writes 4 KiB at a time, which at a lower rate would be a long wait.
        super().__init__(48_000, sound.BLOCK_S, "--record", f"--target={source.id}", stay)

    def read(self) -> Block:
        pipe = self._process.stdout
        assert pipe
        samples = b""
        ready, _, _ = select.select([pipe], [], [], sound.READ_WAIT_S)
        if ready and not (samples := pipe.read(1 << 16)):
            raise ConnectionError("PipeWire ended the recording")
        return np.frombuffer(samples, np.float32)[None]


class OutputStream(Stream):
    def __init__(self) -> None:
        super().__init__(sound.PLAYBACK_RATE, sound.PLAYBACK_BUFFER_S, "--playback")

    def write(self, samples: Sound) -> None:
        pipe = self._process.stdin
        assert pipe
        if not select.select([], [pipe], [], TIMEOUT_S)[1]:
            raise TimeoutError("PipeWire takes no sound")
        pipe.write(samples.tobytes())

    def drain(self) -> None:
        try:
            self._process.communicate(timeout=TIMEOUT_S)
        except subprocess.TimeoutExpired as error:
            raise TimeoutError("PipeWire takes no sound") from error
        if self._process.returncode:
            raise ConnectionError("PipeWire ended the sound")


def objects_in(dump: str) -> list[dict[str, Any]]:
    """An object that goes while `pw-dump` runs gets a list of its own, before or after the rest."""
    return list(max(json.loads("[" + dump.replace("]\n[", "],[") + "]"), key=len))


def _dump() -> list[dict[str, Any]]:
    try:
        return objects_in(_output_of("pw-dump").decode(errors="replace"))
    except ValueError as error:
        raise ConnectionError("PipeWire does not answer") from error


def _nodes(graph: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each["info"]["props"] for each in graph if each.get("type", "").endswith(":Node")]


def _output_of(program: str, *arguments: str) -> bytes:
    command = _find(program), *arguments
    try:
        return subprocess.run(command, capture_output=True, timeout=TIMEOUT_S).stdout
    except subprocess.TimeoutExpired as error:
        raise TimeoutError("PipeWire does not answer") from error


def _find(program: str) -> str:
    if not (path := programs.find(program)):
        raise FileNotFoundError(f"{program} is not installed")
    return path
