"""Read the sound of a media file as a stream, letting the file open nothing else."""

import contextlib
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import Any, BinaryIO

import av
import numpy as np
from av.container import InputContainer

from yazses.audio import headers
from yazses.audio.channels import Phases
from yazses.audio.damage import Damage
from yazses.audio.levels import blocks_of, levelled
from yazses.audio.samples import RATE, Resampler, Samples
from yazses.faults import Fault, YazsesError

LONGEST_S = 12 * 3600
GAP_S = 0.5
"""A gap this long in a track is filled with silence, so that subtitles stay in step."""
LOST_S = 0.2
"""A longer jump in a track's clock is lost sound, except that Opus may skip `GAP_S` of silence."""
BROKEN_CLOCK_S = 3600
SAMPLES_AT_ONCE = 16_384
MOST_TAG_BYTES = 1 << 16
SEARCHED_BYTES = 1 << 15
"""FFmpeg gives up on damage after about twice this much, but goes on if it is asked again."""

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
    """One of a file's audio tracks, counted from 0."""

    def __init__(self, file: BinaryIO, track: int = 0) -> None:
        self._file, self._track = file, track
        self._size = file.seek(0, os.SEEK_END)
        self._joined = headers.joined_wavs(file)
        self._runs_on = not self._joined and headers.wav_outruns_its_header(file)
        with self._opened() as container:
            self.tracks = len(container.streams.audio)
            if track >= self.tracks:
                raise YazsesError(Fault.NO_SUCH_TRACK)
            stream = container.streams.audio[track]
            codec = stream.codec_context  # It is None if FFmpeg has no decoder for the track.
            self.container, self.codec = container.format.name, codec.name if codec else ""
            self.sample_rate = codec.sample_rate if codec else 0
            self.channels = codec.channels if codec else 0
            self.has_video = any(
                not each.disposition & av.stream.Disposition.attached_pic
                for each in container.streams.video
            )
            own = float((stream.duration or 0) * (stream.time_base or 0))
            whole = (container.duration or 0) / av.time_base
            if self._runs_on:
                own = whole = 0
            self.stated_seconds = own or whole or _measured(container, stream)
            self.stated_seconds *= self._size / self._joined[0] if self._joined else 1
            self._promised_s = own or (0 if self.has_video or self.tracks > 1 else whole)
        self.seconds_read = 0.0
        self.damage = Damage()
        self._decoded_s = 0.0

    @property
    def damaged(self) -> bool:
        return self.damage.found or not self.codec

    def refuse_if_too_long(self) -> None:
        if max(self.stated_seconds, self.seconds_read) > LONGEST_S + 1:
            raise YazsesError(Fault.FILE_TOO_LONG)

    def blocks(self, channel: int | None = None) -> Iterator[Samples]:
        """One channel or else their mix, levelled, from the start to as far as it decodes."""
        return self.prepared(part[0] for part in self._resampled([channel]))

    def prepared(self, parts: Iterable[Samples]) -> Iterator[Samples]:
        """Level a sound that comes from this track, and keep count of its seconds."""
        self.seconds_read = 0.0
        for block in levelled(parts):
            self.seconds_read += len(block) / RATE
            yield block
        if self.seconds_read < 0.98 * self._promised_s - 0.3:
            self.damage.note_shortfall(self.seconds_read, self._promised_s)

    def channel_blocks(self) -> Iterator[Samples]:
        """The sound as it was recorded, in blocks of [channel, sample]."""
        return blocks_of(self._resampled(range(self.channels)))

    def _opened(self, start: int = 0) -> InputContainer:
        unreadable = Fault.NO_INDEX if headers.mp4_lacks_its_index(self._file) else Fault.NOT_MEDIA
        options = CONTAINED | ({"ignore_length": "1"} if self._runs_on else {})
        options |= {"skip_initial_bytes": str(start)} if start else {}
        self._file.seek(0)
        try:
            container: InputContainer = av.open(
                self._file, "r", container_options=options, **ANY_TAGS
            )
        except (av.FFmpegError, OSError, ValueError) as error:
            raise YazsesError(unreadable) from error
        if not any(stream.codec_context for stream in container.streams.audio):
            # FFmpeg opens any text file as a video of a terminal, in its `tty` format.
            no_track = not container.streams.audio and container.format.name != "tty"
            container.close()
            is_whole = unreadable is Fault.NOT_MEDIA
            raise YazsesError(Fault.NO_AUDIO if no_track and is_whole else unreadable)
        return container

    def _resampled(self, wanted: Sequence[int | None]) -> Iterator[Samples]:
        """Yield a row for each channel that is wanted, where None stands for the mix."""
        samples = 0
        for (rate, *_), frames in groupby(self._frames(), _shape):
            to_float = av.AudioResampler("flt", frame_size=SAMPLES_AT_ONCE)
            phases, resamplers = Phases(), {each: Resampler(rate) for each in wanted}
            for part in chain.from_iterable(map(to_float.resample, chain(frames, [None]))):
                block = part.to_ndarray().reshape(-1, part.layout.nb_channels).T
                block = np.nan_to_num(block.astype(np.float32), posinf=0, neginf=0)
                rows = [
                    # A stream may change to fewer channels on the way.
                    its.convert(phases.aligned(block) if at is None else block[[at % len(block)]])
                    for at, its in resamplers.items()
                ]
                if (samples := samples + len(rows[0])) > (LONGEST_S + 1) * RATE:
                    raise YazsesError(Fault.FILE_TOO_LONG)
                yield np.stack(rows)

    def _frames(self) -> Iterator[av.AudioFrame]:
        self.damage, self._decoded_s = Damage(), 0.0
        for start, end in pairwise([0, *self._joined, self._size]) if self.codec else ():
            try:
                container = self._opened(start)
            except YazsesError:
                if not start:
                    raise
                self.damage.note(self._decoded_s)
                continue
            with container:
                for frame in self._in_step(container, end - start):
                    self._decoded_s += frame.samples / frame.sample_rate
                    yield frame

    def _in_step(self, container: InputContainer, size: int) -> Iterator[av.AudioFrame]:
        """Yield the frames, with silence where the track has a gap."""
        clock = (container.start_time or 0) / av.time_base
        due, least = math.inf, GAP_S if self.codec == "opus" else LOST_S
        for frame in self._decoded(container, size):
            if frame.time is not None:
                if least < frame.time - due < BROKEN_CLOCK_S:
                    self.damage.note(self._decoded_s, frame.time - due)
                due = frame.time
            gap = 0 if frame.time is None else frame.time - clock
            for _ in range(int(gap / GAP_S) if gap < BROKEN_CLOCK_S else 0):
                yield _silence(frame)
                clock += GAP_S
            seconds = frame.samples / frame.sample_rate
            clock, due, frame.pts = clock + seconds, due + seconds, None
            yield frame

    def _decoded(self, container: InputContainer, size: int) -> Iterator[av.AudioFrame]:
        read_bytes = 0
        try:
            for packet in self._packets(container, size):
                # With no length to go by, the last packet comes short and counts as corrupt.
                if packet.is_corrupt and not self._runs_on:
                    self.damage.note(self._decoded_s)
                read_bytes += packet.size
                try:
                    yield from packet.decode()
                except av.InvalidDataError:
                    self.damage.note(self._decoded_s)
        except av.FFmpegError:
            self.damage.note(self._decoded_s)
        # Such a file is nearly all sound, so its header has stopped us short of the rest.
        is_plain = self.codec.startswith("pcm_") and len(container.streams) == 1
        if is_plain and size > 1.1 * read_bytes + MOST_TAG_BYTES:
            self.damage.note(self._decoded_s)

    def _packets(
        self, container: InputContainer, size: int
    ) -> Iterator["av.Packet[av.AudioStream]"]:
        for _ in range(1 + size // SEARCHED_BYTES):
            try:
                yield from container.demux(container.streams.audio[self._track])
            except (av.InvalidDataError, av.error.BlockingIOError):
                self.damage.note(self._decoded_s)
            else:
                return


def _shape(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _silence(like: av.AudioFrame) -> av.AudioFrame:
    frame = av.AudioFrame(like.format, like.layout, round(GAP_S * like.sample_rate))
    frame.sample_rate = like.sample_rate
    for plane in frame.planes:
        plane.update((b"\x80" if like.format.name.startswith("u8") else b"\0") * plane.buffer_size)
    return frame


def _measured(container: InputContainer, stream: av.AudioStream) -> float:
    """Measure a recording that does not state its length, such as one made in a browser."""
    seconds = 0.0
    with contextlib.suppress(av.FFmpegError):
        for packet in container.demux(stream):
            seconds += float((packet.duration or 0) * (packet.time_base or 0))
            if seconds > LONGEST_S + 1:
                break
    return seconds
