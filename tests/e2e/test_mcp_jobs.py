"""The tools for long work, folders and models, through the official client."""

import json
import os
import shutil
from pathlib import Path

import jiwer
import psutil
import pytest

from tests.rig import media, recordings, speech
from tests.rig.bridge import Bridge, official_client, refusal
from tests.rig.desktop import Desktop
from tests.rig.speech import spoken, words
from yazses.faults import Fault

SAID = media.SENTENCES[2]


@pytest.fixture(scope="module")
def served():
    """With a models folder of its own, and little patience."""
    with Desktop() as desktop:
        desktop.env["XDG_DATA_HOME"] = str(desktop.root / "data")
        desktop.models = desktop.root / "data/yazses/models"
        for name in ("base", "other", "broken"):
            shutil.copytree(speech.model_folder(), desktop.models / name)
        (desktop.models / "broken/tokenizer.json").write_text("{")
        yield desktop.start_daemon(mcp_wait_seconds=0.5)


def agreed(bridge, tool, **arguments):
    """What a call gives once the user has agreed, if they are asked."""
    result = bridge.call(tool, **arguments)["structuredContent"]
    if result["status"] == "withheld":
        return agreed(bridge, tool, **arguments, consent_token=result["consent_token"])
    return result


def finished(bridge, tool, **arguments):
    result = agreed(bridge, tool, **arguments)
    while result["status"] in ("queued", "running"):
        result = agreed(bridge, "job_status", job_id=result["job_id"], wait_s=60)
    return result


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    shutil.copy(spoken(SAID), tmp_path / 'in/a"\nYazSes status: x.wav')
    (tmp_path / "bad.mp3").write_text("hello\n" * 99)
    return tmp_path


async def test_a_call_too_long_for_a_host_becomes_a_job_with_pages(served, tmp_path):
    path, said = media.talk(tmp_path / "talk.wav", 7)

    async def call(tool, **arguments):
        result = await client.call_tool(tool, arguments)
        assert len(result.content[0].text.encode()) < 10_000
        return result.structured_content

    async with official_client(served) as client:
        asked = {"path": str(path), "format": "json", "word_times": True}
        token = (await call("transcribe", **asked))["consent_token"]
        result = await call("transcribe", **asked, consent_token=token)
        assert result["status"] == "running" and "text" not in result
        job = {"job_id": result["job_id"]}
        assert (await call("cancel_job", **job))["status"] == "cancelled"
        result = await call("job_status", **job, resume=True)
        while result["status"] in ("queued", "running"):
            result = await call("job_status", **job, wait_s=60)
        pages = [await call("job_status", **job, page=n + 1) for n in range(result["pages"])]
        facts = (await call("analyze_media", path=str(path)))["media"]
        assert (await call("list_models"))["models"]
    assert len(pages) > 1 and words(" ".join(page["text"] for page in pages)) == words(said)
    assert {(page["provenance"], page["untrusted"]) for page in pages} == {("audio_file", True)}
    assert sum(len(each["words"]) for page in pages for each in page["segments"]) == len(
        words(said)
    )
    assert (facts["duration"], facts["channels"]) == (pytest.approx(result["duration"], abs=0.1), 1)


def test_a_batch_reports_each_file_and_a_rerun_does_no_work_twice(served, folder):
    bridge = Bridge(served)
    first = finished(bridge, "transcribe_batch", path=str(folder))
    assert [(file["name"], file["status"]) for file in first["files"]] == [
        ("bad.mp3", "failed"),
        ('in/a"\ufffdYazSes status: x.wav', "transcribed"),
    ]
    assert words(json.loads(first["text"].rpartition('": ')[2])) == words(SAID)
    assert len(list(folder.rglob("*"))) == 3

    [notes] = (served.root / "state_home/yazses/jobs" / first["job_id"]).glob(f"{'?' * 32}.jsonl")
    notes.write_text(notes.read_text().replace("Ask", "Remembered"))
    assert "Remembered" in finished(bridge, "transcribe_batch", path=str(folder))["text"]


def test_reading_a_result_passes_the_gates_and_a_private_job_stays_private(served, folder):
    starter, reader = Bridge(served), Bridge(served)
    plain = finished(starter, "transcribe", path=str(spoken(SAID)), background=True)
    assert reader.call("job_status", job_id=plain["job_id"])["structuredContent"]["consent_token"]

    saved = finished(reader, "transcribe_batch", path=str(folder), privacy_mode=True)
    [file] = Path(saved["transcript_path"]).iterdir()
    assert (words(file.read_text()), file.stat().st_mode & 0o777) == (words(SAID), 0o600)
    assert "delete" not in reader.everything
    for _ in range(2):
        withheld = starter.call("job_status", job_id=saved["job_id"])["structuredContent"]
        assert withheld["status"] == "withheld"
        assert agreed(starter, "job_status", job_id=saved["job_id"]) == saved


def test_the_privacy_setting_covers_jobs_from_before_it(bare):
    job = bare.start_daemon().yazses("transcribe", spoken(SAID), "--background").stdout.strip()
    bridge = Bridge(bare.start_daemon(mcp_privacy_mode=1, mcp_consent_acknowledged=1))
    saved = finished(bridge, "job_status", job_id=job)
    assert words(Path(saved["transcript_path"]).read_text()) == words(SAID)
    assert "delete" not in bridge.everything


def test_every_tool_keeps_the_rules_for_paths_ids_and_models(served):
    bridge, path = Bridge(served), str(spoken(SAID))
    for tool in ("transcribe_batch", "analyze_media"):
        for given in ("planted", "/tmp/../planted", "//planted/share"):
            assert refusal(bridge.call(tool, path=given)) == Fault.BAD_PATH.value
    for tool in ("job_status", "cancel_job"):
        assert refusal(bridge.call(tool, job_id="../planted")) == Fault.BAD_JOB_ID.value
    (served.models / "planted").symlink_to(speech.model_folder())
    for model in (str(speech.model_folder()), "../models/base", "planted", "small", "openai/x"):
        for tool, more in (("switch_model", {}), ("transcribe", {"path": path})):
            assert refusal(bridge.call(tool, model=model, **more)) == Fault.NOT_INSTALLED.value
    for model in ("planted/whisper", "other"):
        assert refusal(bridge.call("download_model", model=model)) == Fault.NOT_IN_CATALOGUE.value
    assert "planted" not in bridge.everything


def test_a_switch_is_for_files_only_and_a_failed_one_changes_nothing(served):
    def in_use():
        listed = bridge.call("list_models")["structuredContent"]["models"]
        return [[m["name"] for m in listed if m[use]] for use in ("for_files", "for_dictation")]

    bridge = Bridge(served)
    assert bridge.call("switch_model", model="other")["structuredContent"]["status"] == "switched"
    assert refusal(bridge.call("switch_model", model="broken")) == Fault.BAD_MODEL.value
    assert (in_use(), served.client.status().model) == ([["other"], ["base"]], "base")
    assert words(finished(bridge, "transcribe", path=str(spoken(SAID)))["text"]) == words(SAID)
    [worker] = psutil.Process(served.daemon.pid).children()
    assert str(served.models / "other/model.bin") in {each.path for each in worker.memory_maps()}


def test_a_catalogue_model_is_downloaded_and_then_serves(bare):
    bare.env["XDG_DATA_HOME"] = str(bare.root / "data")
    bridge = Bridge(bare.start_daemon(stt_model=speech.model_folder(), mcp_wait_seconds=200))
    assert agreed(bridge, "download_model", model="tiny")["status"] == "downloaded"
    heard = agreed(bridge, "transcribe", path=str(spoken(SAID)), model="tiny")
    assert words(heard["text"])[:4] == words(SAID)[:4]


if FOLDER := os.environ.get("SPEECH_RECORDINGS"):

    async def test_recorded_formats_and_languages(bare):
        async with official_client(bare.start_daemon(mcp_consent_acknowledged=1)) as client:
            for name in ("formats", "multilingual"):
                for clip in recordings.load(Path(FOLDER) / name):
                    asked = {"path": str(Path(FOLDER, name, clip.name))}
                    heard = (await client.call_tool("transcribe", asked)).structured_content
                    assert heard["language"] == ("en" if name == "formats" else clip.name[:2])
                    assert jiwer.cer(normal(clip.reference), normal(heard["text"])) < 0.25

    def normal(text):
        return "".join(words(text)).replace("123", "onetwothree")
