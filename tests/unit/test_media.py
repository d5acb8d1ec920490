"""Real files through the real decoders, with no model."""

import struct

import numpy as np
import pytest

from tests.rig.media import CODECS, RATE, encode
from yazses.audio import media
from yazses.audio.levels import levelled
from yazses.faults import Fault, YazsesError

TONE = 0.5 * np.sin(2 * np.pi * 440 * np.arange(8 * 48_000) / 48_000)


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
    assert opened.damaged == (kind not in ("ogg", "opus", "mkv"))  # FFmpeg cannot tell in those.


@pytest.mark.parametrize(
    "channels",
    [[TONE, -TONE], [0 * TONE] * 7 + [TONE], [TONE / 200], [0 * TONE, -TONE, TONE]],
    ids=["opposed", "last of eight", "faint", "opposed beside silence"],
)
def test_a_voice_survives_the_mix(tmp_path, channels):
    _, sound = read(encode(tmp_path / "a.wav", channels))
    assert 0.2 < np.abs(sound[RATE : 7 * RATE]).max() <= 1


def test_the_gain_never_clips_and_silence_stays_silent():
    parts = [np.full(7 * RATE, level, np.float32) for level in (0, 0.001, 1, 0.001, 30_000)]
    sound = np.concatenate(list(levelled(parts)))
    assert len(sound) == 35 * RATE and not sound[: 7 * RATE].any() and sound.max() <= 1.001


def test_sound_that_starts_late_in_a_film_stays_in_step(tmp_path):
    _, sound = read(encode(tmp_path / "a.mkv", [TONE], "mkv", starts_at_s=3))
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
