"""`yazses transcribe`, with the real model: through a daemon, and without one."""

import json
import os
import pty
import subprocess
import termios
from pathlib import Path

import numpy as np
import psutil
import pytest

from tests.rig import media
from tests.rig.desktop import BIN, Desktop
from tests.rig.media import SENTENCES, encode, samples
from tests.rig.speech import spoken, words

SAID = SENTENCES[0]


@pytest.fixture(scope="module")
def served():
    with Desktop() as desktop:
        yield desktop.start_daemon()


def test_a_folder_of_every_kind_with_a_bad_file_and_a_rerun(bare):
    (folder := bare.root / "Notizen März").mkdir()
    voice = samples(SAID, rate=48_000, pause_s=0.3)
    for kind in media.CODECS:
        encode(folder / f"{kind} é.{kind.upper()}", [0 * voice, voice], kind)
    encode(folder / "opposed", [voice, -voice]).rename(folder / os.fsdecode(b"\xff.mp3"))
    (folder / "script.ts").write_text("export const answer = 42;\n")
    (folder / "bad\x1b[2J.wav").write_text("hello\n" * 99)

    first = bare.yazses("transcribe", folder)
    assert first.returncode == 1 and "\x1b" not in first.stderr and "script" not in first.stderr
    assert ".wav: failed. The file is not audio or video" in first.stderr
    written = list(folder.glob("*.txt"))
    assert [words(path.read_text()) for path in written] == [words(SAID)] * 12

    written[0].write_text("edited")
    again = bare.yazses("transcribe", folder)
    assert (again.stderr.count("skipped"), written[0].read_text()) == (12, "edited")
    assert list((bare.root / "state_home/yazses/jobs").iterdir()) == []


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "does not exist"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("hello\n" * 99), "not audio or video"),
        (lambda path: encode(path, None, "mp4"), "no audio track"),
        (lambda path: os.truncate(encode(path, [np.ones(99_999)], "m4a"), 500), "was cut short"),
        (lambda path: path.mkdir(), "No file in the folder"),
        (os.mkfifo, "cannot be read"),
    ],
)
def test_what_is_wrong_with_a_file_is_named(served, tmp_path, make, cause):
    make(path := tmp_path / "memo.wav")
    result = served.yazses("transcribe", path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith(f"yazses: {path}: ") and cause in result.stderr


def test_stdin_and_a_file_cut_short(served, tmp_path):
    whole = media.talk(tmp_path / "talk.wav", 1)[0].read_bytes()
    command = [BIN / "yazses", "transcribe", "-"]
    cut = whole[: 2 * len(samples(SAID, pause_s=0.5))]
    (scratch := tmp_path / "scratch").mkdir()
    env = served.env | {"TMPDIR": str(scratch)}
    result = subprocess.run(command, input=cut, env=env, capture_output=True, check=True)
    assert list(scratch.iterdir()) == []
    assert words(result.stdout.decode()) == words(SAID)
    assert b"stdin is damaged or cut short" in result.stderr


def test_files_share_the_daemons_one_worker(served):
    def workers_after_a_file():
        assert words(served.yazses("transcribe", spoken(SAID)).stdout) == words(SAID)
        return psutil.Process(served.daemon.pid).children()

    [worker] = workers_after_a_file()
    assert workers_after_a_file() == [worker]
    assert worker.memory_info().rss > 600e6  # It holds Parakeet, as Whisper is far smaller.


def test_silence_gives_an_empty_transcript(served, tmp_path):
    result = served.yazses("transcribe", encode(tmp_path / "a.wav", [np.zeros(200_000)]))
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.endswith(".wav: No speech was found.\n") and result.stderr.count("\n") == 1


def test_json_has_the_detected_language_and_each_word_in_its_place(served, tmp_path):
    said = ["Buenos días a todos los presentes.", "Muchas gracias por venir."]
    first, second = (samples(each, "ef_dora", pause_s=2) for each in said)
    path = encode(tmp_path / "a.wav", [np.concatenate([first, second])], rate=media.RATE)
    heard = json.loads(served.yazses("transcribe", path, "--word-times").stdout)
    assert (heard["language"], words(heard["text"])) == ("es", words(" ".join(said)))
    assert heard["duration"] == pytest.approx(
        len(first) / media.RATE + len(second) / media.RATE, abs=0.02
    )
    timed = {words(w["text"])[0]: w for segment in heard["segments"] for w in segment["words"]}
    assert timed["presentes"]["end"] == pytest.approx(len(first) / media.RATE - 2, abs=0.4)
    assert timed["muchas"]["start"] == pytest.approx(len(first) / media.RATE, abs=0.4)
    assert {segment["speaker"] for segment in heard["segments"]} == {None}


def test_an_output_is_replaced_only_on_request(served, tmp_path):
    (output := tmp_path / "memo.vtt").write_text("mine")
    refused = served.yazses("transcribe", spoken(SAID), "--output", output)
    assert refused.stderr.startswith(f"yazses: {output}: The output exists")
    assert (refused.returncode, output.read_text()) == (1, "mine")
    assert served.yazses("transcribe", spoken(SAID), "-o", output, "--force").returncode == 0
    header, cue = output.read_text().strip().split("\n\n")
    assert (header, words(cue.split("\n", 1)[1])) == ("WEBVTT", words(SAID))
    assert list(tmp_path.iterdir()) == [output]


def test_a_long_file_loses_and_doubles_nothing_and_shows_the_time_left(served, tmp_path):
    path, said = media.talk(tmp_path / "talk.wav", 4)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [BIN / "yazses", "transcribe", path]
    heard = subprocess.check_output(command, stderr=terminal, env=served.env, text=True)
    assert words(heard) == words(said)
    assert b"| 00:0" in os.read(screen, 1 << 16)
    for descriptor in (screen, terminal):
        os.close(descriptor)


def test_speakers_are_told_apart(served, tmp_path):
    voices = ["af_heart", "am_michael", "af_heart"]
    turns = [samples(*turn, pause_s=0.6) for turn in zip(SENTENCES, voices, strict=True)]
    path = encode(tmp_path / "a.wav", [np.concatenate(turns)], rate=media.RATE)
    lines = served.yazses("transcribe", path, "--diarize").stdout.splitlines()
    labels, texts = zip(*(line.split(": ", 1) for line in lines), strict=True)
    assert labels == ("Speaker 1", "Speaker 2", "Speaker 1")
    assert [words(json.loads(text)) for text in texts] == [words(each) for each in SENTENCES]


def test_an_output_may_be_stdout_or_a_pipe(served, tmp_path):
    printed = served.yazses("transcribe", spoken(SAID), "-o", "/dev/stdout")
    assert (printed.returncode, words(printed.stdout)) == (0, words(SAID))
    os.mkfifo(pipe := tmp_path / "memo.vtt")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        assert served.yazses("transcribe", spoken(SAID), "-o", pipe).returncode == 0
        assert reader.read().startswith("WEBVTT")


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    def test_recorded_languages_are_detected(served, tmp_path):
        folder = Path(FOLDER) / "multilingual"
        assert served.yazses("transcribe", folder, "--format=json", "-o", tmp_path).returncode == 0
        heard = {path.stem: json.loads(path.read_text())["language"] for path in tmp_path.iterdir()}
        assert heard == {code: code for code in ("de", "es", "fr", "ja")}
