"""Read the sound of a media file as a stream, letting the file open nothing else."""

import contextlib
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from yazses.audio.levels import Phases, levelled
from yazses.audio.samples import RATE, Resampler, Samples
from yazses.faults import Fault, YazsesError

LONGEST_S = 12 * 3600
GAP_S = 0.5
"""A gap this long in a track is filled with silence, so that subtitles stay in step."""
SAMPLES_AT_ONCE = 16_384

OPEN_OTHER_THINGS = {
    "concat", "dash", "hls", "image2", "imf", "lavfi", "rtp", "rtsp", "sap", "sdp", "vobsub",
}  # fmt: skip

CONTAINED = {
    # FFmpeg checks the first before it parses a header, and the second at every nested open.
    "format_whitelist": ",".join(sorted(av.formats_available - OPEN_OTHER_THINGS)),
    "protocol_whitelist": "none",
}

ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__[:2]) < 19 else {}
"""Before version 19, which needs Python 3.12, PyAV refuses a file whose tags are not UTF-8."""


class Media:
    """A file's first audio track."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with self._opened() as container:
            track = container.streams.audio[0]
            codec = track.codec_context
            self.container, self.codec = container.format.name, codec.name
            self.sample_rate, self.channels = codec.sample_rate, codec.channels
            self.has_video = any(
                not stream.disposition & av.stream.Disposition.attached_pic
                for stream in container.streams.video
            )
            own = float((track.duration or 0) * (track.time_base or 0))
            whole = (container.duration or 0) / av.time_base
            self.stated_seconds = own or whole or _measured(container)
            self._promised_s = own or (0 if self.has_video else whole)
        self.seconds_read = 0.0
        self.damaged = False

    def refuse_if_too_long(self) -> None:
        if max(self.stated_seconds, self.seconds_read) > LONGEST_S + 1:
            raise YazsesError(Fault.FILE_TOO_LONG)

    def blocks(self) -> Iterator[Samples]:
        """The sound from its start, as far as it can be decoded."""
        self.seconds_read = 0.0
        for block in levelled(self._mono()):
            self.seconds_read += len(block) / RATE
            self.refuse_if_too_long()
            yield block
        self.damaged |= self.seconds_read < 0.98 * self._promised_s - 0.3
        if self.damaged and not self.seconds_read:
            raise YazsesError(Fault.NOT_MEDIA)

    def _opened(self) -> InputContainer:
        self._file.seek(0)
        try:
            container: InputContainer = av.open(
                self._file, "r", container_options=CONTAINED, **ANY_TAGS
            )
        except (av.FFmpegError, OSError, ValueError) as error:
            raise YazsesError(Fault.NOT_MEDIA) from error
        if not container.streams.audio or not container.streams.audio[0].codec_context:
            # FFmpeg opens any text file as a video of a terminal, in its `tty` format.
            no_track = not container.streams.audio and container.format.name != "tty"
            container.close()
            raise YazsesError(Fault.NO_AUDIO if no_track else Fault.NOT_MEDIA)
        return container

    def _mono(self) -> Iterator[Samples]:
        for (rate, *_), frames in groupby(self._frames(), _shape):
            to_float = av.AudioResampler("flt", frame_size=SAMPLES_AT_ONCE)
            phases, resampler = Phases(), Resampler(rate)
            for frame in chain(frames, [None]):
                for part in to_float.resample(frame):
                    channels = part.to_ndarray().reshape(-1, part.layout.nb_channels).T
                    yield resampler.convert(phases.aligned(channels.astype(np.float32)))

    def _frames(self) -> Iterator[av.AudioFrame]:
        with self._opened() as container:
            clock = (container.start_time or 0) / av.time_base
            for frame in self._decoded(container):
                gap = 0 if frame.time is None else frame.time - clock
                for _ in range(int(gap / GAP_S) if gap < 3600 else 0):  # More is a broken clock.
                    yield _silence(frame)
                    clock += GAP_S
                clock += frame.samples / frame.sample_rate
                frame.pts = None
                yield frame

    def _decoded(self, container: InputContainer) -> Iterator[av.AudioFrame]:
        try:
            for packet in container.demux(container.streams.audio[0]):
                self.damaged |= packet.is_corrupt
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    self.damaged = True
        except av.FFmpegError:
            self.damaged = True


def _shape(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _silence(like: av.AudioFrame) -> av.AudioFrame:
    frame = av.AudioFrame(like.format, like.layout, round(GAP_S * like.sample_rate))
    frame.sample_rate = like.sample_rate
    for plane in frame.planes:
        plane.update((b"\x80" if like.format.name.startswith("u8") else b"\0") * plane.buffer_size)
    return frame


def _measured(container: InputContainer) -> float:
    """Measure a recording that does not state its length, such as one made in a browser."""
    seconds = 0.0
    with contextlib.suppress(av.FFmpegError):
        for packet in container.demux(container.streams.audio[0]):
            seconds += float((packet.duration or 0) * (packet.time_base or 0))
            if seconds > LONGEST_S + 1:
                break
    return seconds
