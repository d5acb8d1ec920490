"""Real files through the real decoders, with no model."""

import struct

import numpy as np
import pytest

from tests.rig.media import CODECS, RATE, encode, in_turn, with_a_hole
from yazses.audio import media
from yazses.audio.levels import levelled
from yazses.config.schema import Stt
from yazses.faults import Fault, YazsesError
from yazses.jobs import feeds
from yazses.jobs.tasks import Recipe

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(8 * 48_000) / 48_000)
SYLLABLES = TONE * np.tile(np.repeat([1, 0.01], 9600), 20)
"""A sound that never changes is noise, and is not made louder."""


def read(path):
    with path.open("rb") as file:
        opened = media.Media(file)
        return opened, np.concatenate([np.zeros(0), *opened.blocks()])


def fault_of(path):
    with pytest.raises(YazsesError) as raised:
        read(path)
    return raised.value.fault


@pytest.mark.parametrize("kind", CODECS)
def test_a_whole_file_is_not_damaged_and_half_a_file_gives_its_half(tmp_path, kind):
    index_first = {"movflags": "faststart"} if kind in ("m4a", "mp4") else {}
    path = encode(tmp_path / "named.WRONG", [TONE], kind, **index_first)
    opened, sound = read(path)
    assert (opened.damaged, round(len(sound) / RATE), round(opened.stated_seconds)) == (False, 8, 8)
    assert opened.has_video == (kind in ("mp4", "mkv"))

    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    opened, sound = read(path)
    assert 2 <= len(sound) / RATE <= 5
    assert opened.damaged == (kind not in ("ogg", "opus", "mkv", "ts"))  # FFmpeg cannot tell.


@pytest.mark.parametrize("kind", ["flac", "ogg", "opus", "ts", "m4a", "mp3", "webm"])
def test_a_hole_in_the_middle_is_found_at_its_time(tmp_path, kind):
    noise = np.random.default_rng(0).normal(0, 0.1, 20 * 48_000)
    opened, _ = read(with_a_hole(encode(tmp_path / "a", [noise], kind)))
    [(start, end)] = opened.damage.spans
    assert opened.damaged and start == pytest.approx(8, abs=1.1)
    assert end == start if kind == "mp3" else 11.5 < end < 16  # An MP3 has no clock.


def test_wavs_that_were_put_end_to_end_are_all_read(tmp_path):
    one = encode(tmp_path / "a.wav", [TONE]).read_bytes()
    other = encode(tmp_path / "b.wav", [TONE[:32_001]] * 2, rate=16_000).read_bytes()
    (path := tmp_path / "all.wav").write_bytes(one + other + one)
    opened, sound = read(path)
    assert (round(len(sound) / RATE), opened.damaged) == (18, False)


@pytest.mark.parametrize(
    "gains",
    [[1, -1], [0] * 7 + [1], [1 / 200], [0, -1, 1]],
    ids=["opposed", "last of eight", "faint", "opposed beside silence"],
)
def test_a_voice_survives_the_mix(tmp_path, gains):
    _, sound = read(encode(tmp_path / "a.wav", [gain * SYLLABLES for gain in gains]))
    assert 0.2 < np.abs(sound[RATE : 7 * RATE]).max() <= 1


def peaks_after_levelling(*parts):
    """Each part's peak, leaving out a quarter of a second at each end."""
    sound = np.concatenate(list(levelled(part.astype(np.float32) for part in parts)))
    assert len(sound) == sum(map(len, parts)) and np.abs(sound).max() <= 1
    after = np.split(sound, np.cumsum([len(part) for part in parts[:-1]]))
    return [float(np.abs(part[RATE // 4 : -RATE // 4]).max()) for part in after]


def test_each_stretch_is_levelled_by_itself_and_silence_stays_silent():
    voice = SYLLABLES[::3][: 2 * RATE]
    peaks = peaks_after_levelling(*(voice * gain for gain in (0, 1, 0.02, 1, 0.002, 1, 0.5)))
    assert peaks == pytest.approx([0, 0.5, 0.125, 0.5, 0.125, 0.5, 0.25], abs=0.02)
    assert peaks_after_levelling(voice * 30_000) == pytest.approx([1], abs=0.02)


def test_neither_an_offset_nor_a_click_keeps_a_faint_voice_down():
    faint = SYLLABLES[::3][: 2 * RATE] * 0.003
    assert peaks_after_levelling(faint + 0.05) == pytest.approx([0.25], abs=0.02)
    clicked = faint + np.eye(1, len(faint), 100)[0]
    assert peaks_after_levelling(faint, clicked) == pytest.approx([0.25] * 2, abs=0.02)


def test_the_noise_in_a_long_pause_is_not_raised_like_a_voice():
    hiss = np.random.default_rng(0).normal(0, 0.001, 8 * RATE)
    assert peaks_after_levelling(SYLLABLES[::3], hiss)[1] < 0.05


def with_stated_length(wav, size):
    at = wav.index(b"data") + 4
    return wav[:at] + struct.pack("<I", size) + wav[at + 4 :]


@pytest.mark.parametrize("stated_bytes", [0, 3 * 3 * 48_000, 2**32 - 1])
def test_a_wav_is_read_past_the_length_that_a_killed_recorder_left(tmp_path, stated_bytes):
    path = encode(tmp_path / "a.wav", [TONE])
    path.write_bytes(with_stated_length(path.read_bytes(), stated_bytes))
    opened, sound = read(path)
    assert (round(len(sound) / RATE), round(opened.stated_seconds)) == (8, 8)


def test_tags_after_a_wavs_sound_are_not_sound(tmp_path):
    path = encode(tmp_path / "a.wav", [TONE])
    path.write_bytes(path.read_bytes() + b"junk" + struct.pack("<I", 50_000) + bytes(50_000))
    opened, sound = read(path)
    assert (len(sound) / RATE, opened.damaged) == (pytest.approx(8, abs=0.01), False)


def test_another_header_that_stops_short_gives_a_warning(tmp_path):
    sound = (TONE * 32767).astype(">i2").tobytes()
    header = struct.pack(">4s5I", b".snd", 24, len(sound) // 4, 3, 48_000, 1)
    (path := tmp_path / "a.au").write_bytes(header + sound)
    opened, heard = read(path)
    assert opened.damaged or round(len(heard) / RATE) == 8


@pytest.mark.parametrize("kept", [0.5, 0.995])
def test_an_mp4_that_lost_its_index_is_called_cut_short(tmp_path, kept):
    whole = (path := encode(tmp_path / "a.m4a", [TONE], "m4a")).read_bytes()
    path.write_bytes(whole[: int(kept * len(whole))])
    assert fault_of(path) is Fault.NO_INDEX


def feeds_of(path, track="all"):
    """Each feed's channel, and the seconds that it lasts."""
    with path.open("rb") as file:
        finding = feeds.find(file, Recipe(Stt(), track=track))
        with pytest.raises(StopIteration) as end:
            while True:
                next(finding)
        return [(it.channel, round(sum(map(len, it.blocks())) / RATE)) for it in end.value.value]


def test_every_track_is_a_feed_unless_one_is_chosen(tmp_path):
    path = encode(tmp_path / "a.mkv", [TONE], "mkv", more_tracks=[[TONE[:96_000]]])
    assert (feeds_of(path), feeds_of(path, 2)) == ([(None, 8), (None, 2)], [(None, 2)])
    with pytest.raises(YazsesError, match="fewer audio tracks"):
        feeds_of(path, 3)


def test_only_channels_with_sounds_of_their_own_are_feeds(tmp_path):
    near, far = in_turn((0, SYLLABLES), (1, SYLLABLES / 50))
    assert feeds_of(encode(tmp_path / "call.wav", [near, far])) == [(0, 16), (1, 16)]
    for channels in ([near, near], [near, 0 * far], [near + far / 4, far + near / 4]):
        assert feeds_of(encode(tmp_path / "room.wav", channels)) == [(None, 16)]


@pytest.mark.parametrize(("gain", "late_s"), [(0.1, 0.1), (0.2, 0.31), (0.02, 0.06)])
def test_a_late_leak_is_silenced_and_each_sides_own_sound_is_kept(tmp_path, gain, late_s):
    random = np.random.default_rng(0)
    loudness = np.repeat(random.uniform(0.1, 1, (2, 50)) ** 2, RATE // 8, axis=1)
    near, far = in_turn(*enumerate(loudness * random.normal(0, 0.2, loudness.shape)))
    near, far = np.pad(near, (0, RATE)), np.pad(far, (0, RATE))
    call = [a + gain * np.roll(b, int(late_s * RATE)) for a, b in ((near, far), (far, near))]
    with encode(tmp_path / "call.wav", call, rate=RATE).open("rb") as file:
        finding = feeds.find(file, Recipe(Stt(), track="all"))
        with pytest.raises(StopIteration) as end:
            while True:
                next(finding)
        one, two = (np.abs(np.concatenate(list(it.blocks()))) for it in end.value.value)
    first, second = slice(RATE, 6 * RATE), slice(7 * RATE, 12 * RATE)
    assert max(two[first].max(), one[second].max()) < 0.01
    assert min(np.quantile(one[first], 0.05), np.quantile(two[second], 0.05)) > 0


def test_sound_that_starts_late_in_a_film_stays_in_step(tmp_path):
    opened, sound = read(encode(tmp_path / "a.mkv", [TONE], "mkv", starts_at_s=3))
    assert not opened.damaged
    assert abs(np.flatnonzero(np.abs(sound) > 0.1)[0] / RATE - 3) < 0.05


def test_a_recording_that_does_not_state_its_length_is_measured(tmp_path):
    opened, _ = read(encode(tmp_path / "a.webm", [TONE], "webm", live="1"))
    assert (round(opened.stated_seconds), opened.damaged) == (8, False)


def test_a_film_with_no_sound_and_a_text_are_told_apart(tmp_path):
    (text := tmp_path / "notes.txt").write_text("hello\n" * 999)
    assert fault_of(encode(tmp_path / "a.mp4", None, "mp4")) is Fault.NO_AUDIO
    assert fault_of(text) is Fault.NOT_MEDIA


def test_a_playlist_cannot_read_the_file_beside_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    encode(tmp_path / "secret.wav", [TONE])
    (playlist := tmp_path / "memo.wav").write_text("ffconcat version 1.0\nfile secret.wav\n")
    assert fault_of(playlist) is Fault.NOT_MEDIA


@pytest.mark.parametrize(("hours", "refused"), [(12, False), (12.01, True)])
def test_the_limit_is_twelve_hours_and_is_seen_from_the_header(tmp_path, hours, refused):
    size = int(hours * 3600 * 8000)
    fields = b"RIFF", 36 + size, b"WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, b"data", size
    with (tmp_path / "long.wav").open("w+b") as file:
        file.write(struct.pack("<4sI8sIHHIIHH4sI", *fields))
        file.truncate(44 + size)
        opened = media.Media(file)
    if refused:
        with pytest.raises(YazsesError, match="over 12 hours"):
            opened.refuse_if_too_long()
    else:
        opened.refuse_if_too_long()
    assert (opened.seconds_read, round(opened.stated_seconds)) == (0, round(hours * 3600))


def test_a_tag_that_is_not_utf_8_does_not_hide_the_sound(tmp_path):
    wav = encode(tmp_path / "a.wav", [TONE]).read_bytes()
    assert b"Lavf" in wav
    (path := tmp_path / "tagged.wav").write_bytes(wav.replace(b"Lavf", "Café".encode("latin-1")))
    assert round(len(read(path)[1]) / RATE) == 8
