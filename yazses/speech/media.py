"""Read the sound of a media file as a stream, letting the file open nothing else."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np

from yazses.core.faults import Fault, YazsesError
from yazses.speech.audio import RATE, Audio, Resampler

OPEN_OTHER_THINGS = {
    "concat", "dash", "hls", "image2", "imf", "lavfi", "rtp", "rtsp", "sap", "sdp", "vobsub",
}  # fmt: skip

CONTAINED = {
    # FFmpeg checks the first before it parses a header, and the second at every nested open.
    "format_whitelist": ",".join(sorted(av.formats_available - OPEN_OTHER_THINGS)),
    "protocol_whitelist": "none",
}


def open_regular(path: Path) -> BinaryIO:
    """Open without blocking, which a FIFO would do, and only if `path` is a file with content."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise YazsesError(Fault.FILE_UNREADABLE)
        file = os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY), "rb")
    except (FileNotFoundError, NotADirectoryError) as error:
        raise YazsesError(Fault.FILE_NOT_FOUND) from error
    except OSError as error:
        raise YazsesError(Fault.FILE_UNREADABLE) from error
    if not os.fstat(file.fileno()).st_size:
        file.close()
        raise YazsesError(Fault.FILE_EMPTY)
    return file


class Media:
    def __init__(self, file: BinaryIO) -> None:
        try:
            self._container = av.open(
                file, "r", container_options=CONTAINED, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError) as error:
            raise YazsesError(Fault.NOT_MEDIA) from error
        if not self._container.streams.audio:
            self._container.close()
            raise YazsesError(Fault.NO_AUDIO)
        self.stated_seconds = (self._container.duration or 0) / av.time_base
        """What the header claims; 0 if it does not say."""
        self.seconds_read = 0.0
        self.damaged = False

    def blocks(self) -> Iterator[Audio]:
        """The first audio track, as far as it can be decoded."""
        shape = None
        with self._container:
            for frame in self._frames():
                if shape != (shape := (frame.sample_rate, frame.layout.name, frame.format.name)):
                    to_float, resampler = av.AudioResampler("flt"), Resampler(frame.sample_rate)
                for part in to_float.resample(frame):
                    channels = part.to_ndarray().reshape(-1, part.layout.nb_channels).T
                    block = resampler.convert(channels.astype(np.float32, copy=False))
                    self.seconds_read += len(block) / RATE
                    yield block
        if self.damaged and not self.seconds_read:
            raise YazsesError(Fault.NOT_MEDIA)

    def _frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._container.streams.audio[0]):
                self.damaged |= packet.is_corrupt
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True
