"""Downloads, from a hub of our own."""

import errno
import hashlib
import os
import socket
import threading
import time
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace
from urllib.request import getproxies

import pytest
from huggingface_hub import close_session, constants

from tests.rig.hub import Hub, reset
from tests.rig.socks import Socks
from yazses import paths
from yazses.faults import Fault, YazsesError
from yazses.models import hosts, library, retries, store
from yazses.models.catalogue import CATALOGUE, Source

FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.bin": bytes(range(256)) * 999}
LARGE_FILES = FILES | {"model.bin": FILES["model.bin"] * 20}
HALF = len(FILES["model.bin"]) // 2


@pytest.fixture
def elsewhere():
    with Hub(FILES) as elsewhere:
        yield elsewhere


@pytest.fixture
def hub(home, elsewhere, monkeypatch):
    with Hub(FILES) as hub:
        hub.elsewhere = elsewhere.url
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr("yazses.models.hub.RETRY_S", 0)
        monkeypatch.setenv("HF_TOKEN", "made-up")
        yield hub


@pytest.fixture
def pauses(hub, monkeypatch):
    """The seconds that the download would have slept."""
    monkeypatch.setattr("yazses.models.hub.RETRY_S", 1)
    monkeypatch.setattr(retries, "time", SimpleNamespace(sleep=(pauses := []).append))
    return pauses


@pytest.fixture
def use_proxy(monkeypatch):
    def use(url):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("all_proxy", url)
        close_session()

    yield use
    close_session()


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def leave_partial(name, files):
    (folder := store.partial(name)).mkdir(parents=True)
    for file, data in files.items():
        (folder / file).write_bytes(data)
    return folder


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.name != store.RECORD}


def refusal(name="some/model"):
    with pytest.raises(YazsesError) as raised:
        library.download(name)
    assert [path.name for path in paths.models_dir().iterdir()] == [".locks"]
    return raised.value


@pytest.mark.parametrize("conduct", ["serve", "move", "break once"])
def test_a_model_arrives_whole_and_is_fetched_once(hub, conduct):
    hub.conduct = conduct
    assert contents(library.ensure("some/model")) == FILES
    hub.requests.clear()
    assert library.ensure("some/model") == library.installed("some/model")
    assert hub.requests == []


def test_a_download_that_misses_its_digest_is_not_installed(hub):
    hub.files = dict.fromkeys(CATALOGUE["tiny"].digests, b"The hub vouches for this.")
    assert "does not match its pinned SHA-256" in refusal("tiny").detail
    assert CATALOGUE["tiny"].revision in hub.requests[0][0]


@pytest.mark.parametrize(
    ("conduct", "cause"),
    [
        ("truncate", "without sending complete"),
        ("shorten", "model.bin does not match the hub's digest"),
        ("corrupt", "model.bin does not match the hub's digest"),
        ("corrupt small", "config.json does not match the hub's digest"),
        ("lengthen", "longer than the hub says"),
        ("circle", "in a circle"),
    ],
)
def test_a_short_or_wrong_download_is_not_installed(hub, conduct, cause):
    hub.conduct = conduct
    error = refusal()
    assert (error.fault, cause in error.detail) == (Fault.DOWNLOAD_FAILED, True)


@pytest.mark.parametrize("conduct", ["redirect", "move, then redirect", "page elsewhere"])
def test_a_redirect_off_the_allowlist_is_not_followed(hub, elsewhere, conduct):
    hub.conduct = conduct
    assert "not an allowed host" in refusal().detail
    assert elsewhere.requests == []


def test_the_allowlist_is_the_endpoint_and_the_hubs_own_hosts_over_https(hub):
    allowed = [f"{hub.url}/a", "https://huggingface.co/a", "https://us.aws.cdn.hf.co:443/a?b"]
    refused = [
        "http://cdn-lfs.hf.co/a",
        "https://cdn-lfs.hf.co:8443/a",
        "https://nothf.co/a",
        "https://hf.co.example/a",
        "https://hf.co@other.example/a",
        "https://other.example/.hf.co",
        "file:///a",
    ]
    assert [url for url in allowed + refused if hosts.is_allowed(url)] == allowed


def test_the_token_goes_to_the_endpoint_only(hub, elsewhere, monkeypatch):
    monkeypatch.setattr(hosts, "is_allowed", lambda url: url.startswith((hub.url, elsewhere.url)))
    hub.conduct = "redirect"
    assert contents(library.ensure("some/model")) == FILES
    assert {headers["Authorization"] for _, headers in hub.requests} == {"Bearer made-up"}
    assert [headers["Authorization"] for _, headers in elsewhere.requests] == [None]


def test_pickles_and_names_that_leave_the_folder_are_never_fetched(hub):
    unwanted = ["pytorch_model.bin", "model.pt", "../a.json", "/a.json", "b/a.json", store.RECORD]
    hub.files |= dict.fromkeys(unwanted, b"unwanted")
    assert contents(library.ensure("some/model")) == FILES
    assert hub.fetched() == set(FILES)


def test_a_repository_with_only_a_pickle_is_explained(hub):
    hub.files = {"config.json": b"{}", "pytorch_model.bin": b"a pickle"}
    assert "some/model is not a Whisper model with safetensors weights" in refusal().detail
    assert hub.fetched() == {"config.json"}


def test_a_voice_is_checked_against_the_hubs_digest(hub):
    hub.files, hub.conduct = {"voices/af_sky.bin": b"sky", "voices/am_adam.bin": b"adam"}, "corrupt"
    assert "does not match the hub's digest" in refusal("kokoro-af_sky").detail
    assert "lists no voices/af_nobody.bin" in refusal("kokoro-af_nobody").detail
    hub.conduct = "serve"
    assert contents(library.download("kokoro-af_sky")) == {"af_sky.bin": b"sky"}


def test_offline_mode_asks_nothing(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert (refusal().fault, hub.requests) == (Fault.DOWNLOAD_FAILED, [])


def test_a_full_disk_is_named(hub, monkeypatch):
    really_open = Path.open

    def open_on_a_full_disk(path, *mode):
        return really_open(Path("/dev/full") if path.name == "model.bin" else path, *mode)

    monkeypatch.setattr(Path, "open", open_on_a_full_disk)
    error = refusal()
    assert (error.fault, error.__cause__.errno) == (Fault.DISK_FULL, errno.ENOSPC)


@pytest.mark.parametrize("where", ["/tree/", "cursor", "config.json", "model.bin"])
@pytest.mark.parametrize("mishap", ["reset", "break", (429, {}), (500, {}), (503, {})], ids=str)
def test_any_request_outlasts_passing_trouble(hub, pauses, where, mishap):
    hub.mishaps = {where: [mishap] * 3}
    assert contents(library.ensure("some/model")) == FILES
    assert len(pauses) == 3


def test_trouble_during_a_resume_loses_no_bytes(hub, pauses):
    hub.mishaps = {"model.bin": ["break", (503, {}), "reset", (429, {})]}
    assert contents(library.ensure("some/model")) == FILES
    assert (hub.ranges("model.bin"), pauses) == ([None, *[f"bytes={HALF}-"] * 4], [1, 2, 4, 8])


def test_a_download_that_keeps_getting_further_is_never_given_up(hub, pauses):
    hub.mishaps = {"model.bin": ["break"] * 15}
    assert contents(library.ensure("some/model")) == FILES
    assert pauses == [1] * 15


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "17"}, 17),
        ({"RateLimit": '"resolvers";r=0;t=254'}, 254),
        ({"RateLimit": '"api";r=499;t=254'}, 1),
        ({"Retry-After": formatdate(1_000_090, usegmt=True)}, 90),
        ({"Retry-After": formatdate(0, usegmt=True)}, 1),
        ({"Retry-After": "soon"}, 1),
    ],
)
def test_it_waits_as_long_as_the_hub_asks(hub, pauses, headers, seconds, monkeypatch, caplog):
    monkeypatch.setattr(hosts, "time", SimpleNamespace(time=lambda: 1_000_000))
    hub.mishaps = {"model.bin": [(429, headers)]}
    assert (contents(library.ensure("some/model")), pauses) == (FILES, [seconds])
    assert f"Trying again in {seconds} s: the hub is limiting requests" in caplog.text


def test_a_wait_of_an_hour_is_left_to_the_user(hub, pauses):
    hub.mishaps = {"/tree/": [(429, {"Retry-After": "3600"})]}
    assert ("retry in 3600 seconds" in str(refusal()), pauses) == (True, [])


def test_a_hub_that_stays_down_is_given_up_and_a_refusal_is_final(hub, pauses):
    hub.mishaps = {"/tree/": [(404, {}), *[(503, {})] * 99]}
    assert ("HTTP 404" in refusal().detail, pauses) == (True, [])
    assert ("HTTP 503" in refusal().detail, pauses) == (True, [1, 2, 4, 8, 16, 32])


def test_a_machine_that_is_offline_does_not_wait(pauses, closed_port, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{closed_port}")
    assert ("cannot reach 127.0.0.1" in refusal("tiny").detail, pauses) == (True, [])


def test_a_network_that_goes_away_midway_is_waited_for(hub, pauses, closed_port, monkeypatch):
    monkeypatch.setattr(hosts, "is_allowed", lambda url: url.startswith("http://127.0.0.1:"))
    hub.mishaps = {"model.bin": [(302, {"Location": f"http://127.0.0.1:{closed_port}"})] * 2}
    assert (contents(library.ensure("some/model")), pauses) == (FILES, [1, 2])


@pytest.mark.parametrize("end", [reset, socket.socket.close])
def test_a_reset_in_the_tls_handshake_is_not_taken_for_being_offline(pauses, end, monkeypatch):
    def hang_up():
        for _ in range(retries.MOST_TRIES):
            connection, _ = server.accept()
            connection.recv(1 << 16)
            end(connection)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=hang_up, daemon=True).start()
        monkeypatch.setattr(constants, "ENDPOINT", f"https://127.0.0.1:{server.getsockname()[1]}")
        assert (refusal().fault, pauses) == (Fault.DOWNLOAD_FAILED, [1, 2, 4, 8, 16, 32])


@pytest.mark.parametrize("form", ["socks5://{}", "socks5h://{}", "socks://{}/"])
def test_a_socks_proxy_is_used_and_resolves_the_name(hub, use_proxy, form, monkeypatch):
    hub.url = f"http://localhost:{hub.server_port}"
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    hub.mishaps = {"model.bin": ["reset", "break"]}
    with Socks() as proxy:
        use_proxy(url := form.format(proxy.address))
        assert contents(library.ensure("some/model")) == FILES
    assert proxy.asked_for == {("localhost", hub.server_port)}
    assert getproxies() == {"all": url}


@pytest.mark.parametrize("scheme", ["socks4", "socks5"])
def test_a_proxy_that_cannot_work_is_named_and_not_bypassed(
    hub, pauses, use_proxy, closed_port, scheme
):
    use_proxy(f"{scheme}://ada:secret@127.0.0.1:{closed_port}")
    detail = refusal().detail
    assert ("all_proxy" in detail.lower(), "secret" in detail) == (True, False)
    assert (pauses, hub.requests) == ([], [])


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("conduct", ["serve", "ignore ranges"])
@pytest.mark.parametrize(
    "left",
    [b"", FILES["model.bin"][:99], b"rot" * 99, FILES["model.bin"][::-1], FILES["model.bin"] * 2],
    ids=["empty", "sound", "damaged", "another version", "too long"],
)
def test_whatever_an_earlier_run_left_the_model_arrives_whole(
    hub, pinned, conduct, left, monkeypatch
):
    digests = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
    monkeypatch.setitem(CATALOGUE, "tiny", Source("some/model", digests=digests if pinned else {}))
    hub.conduct = conduct
    leave_partial("tiny", {"model.bin": left, "config.json": b"{}", "dropped.json": b"{}"})
    assert contents(library.ensure("tiny")) == FILES
    assert (hub.fetched(), store.partials()) == ({"model.bin", "tokenizer.json"}, [])


def test_a_download_that_failed_goes_on_later_whatever_is_installed_meanwhile(hub):
    hub.files, hub.mishaps = LARGE_FILES, {"model.bin": ["break", (403, {})]}
    with pytest.raises(YazsesError, match="HTTP 403"):
        library.ensure("some/model")
    store.remove(library.ensure("other/model"))
    assert (list(library.unfinished()), library.present()) == (["some/model"], {})
    hub.requests.clear()
    assert contents(library.ensure("some/model")) == LARGE_FILES
    assert (hub.ranges("model.bin"), library.unfinished()) == ([f"bytes={20 * HALF}-"], {})


def test_a_download_untouched_for_a_month_is_dropped(hub):
    for name, days in (("tiny", 31), ("small", 29)):
        folder = leave_partial(name, {"model.safetensors": b"begun"})
        for path in (folder, folder / "model.safetensors"):
            os.utime(path, (time.time() - days * 86_400,) * 2)
    library.ensure("some/model")
    assert list(library.unfinished()) == ["small"]
