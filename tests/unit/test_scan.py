"""Finding a repository, and reading one that may be hostile or huge."""

import os
import subprocess
import time

import pytest

from tests.rig.repositories import repository, write
from yazses import system
from yazses.config import scan
from yazses.config.indexer import index
from yazses.config.repository import root_of, text_of


def names(root):
    return list(index(root).names)


def age(root, *changed_order):
    """Make every file old, and then change these, the last one latest."""
    for file in root.iterdir():
        os.utime(file, (1e9, 1e9))
    for order, name in enumerate(changed_order):
        os.utime(root / name, (2e9 + order, 2e9 + order))
    return root


def test_the_nearest_repository_is_found_from_any_folder_in_it(tmp_path):
    root = repository(tmp_path / "r", {"a/b/c": "", "tree/.git": "gitdir: elsewhere"})
    assert root_of(str(root / "a/b")) == root
    assert root_of(str(root / "tree")) == root / "tree"


def test_other_folders_have_none(tmp_path, monkeypatch):
    monkeypatch.chdir(repository(tmp_path / "r"))
    (tmp_path / "empty/.git").mkdir(parents=True)
    for folder in ("", ".", "/", "a\0b", tmp_path, tmp_path / "empty", tmp_path / "r/gone"):
        assert root_of(str(folder)) is None


def test_a_home_folder_is_no_repository_even_if_it_keeps_dotfiles(tmp_path, monkeypatch):
    home = repository(repository(tmp_path) / "home", {"letters/bank.txt": ""})
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    assert [root_of(str(folder)) for folder in (home, home / "letters", tmp_path)] == [None] * 3
    assert root_of(str(repository(home / "project"))) == home / "project"


def test_another_users_repository_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr(system.files, "is_ours", lambda _file: False)
    assert root_of(str(repository(tmp_path))) is None


def test_recently_changed_files_come_first_but_a_checkout_is_no_change(tmp_path):
    sources = {"a": "common_name", "b": "common_name", "c": "newer_name", "d": "newest_name"}
    root = repository(tmp_path / "r", sources)
    assert names(root)[0] == "common_name"
    assert names(age(root, "c", "d")) == ["newest_name", "newer_name", "common_name"]


@pytest.mark.posix
def test_a_repositorys_configuration_runs_nothing(tmp_path):
    root, ran = repository(tmp_path / "r"), tmp_path / "ran"
    subprocess.run(["git", "-C", root, "config", "core.fsmonitor", f"touch {ran}; :"], check=True)
    assert "load_grammar" in names(root) and not ran.exists()
    subprocess.run(["git", "-C", root, "status"], check=True, capture_output=True)
    assert ran.exists()


@pytest.mark.posix
def test_only_plain_small_text_files_inside_it_are_read(tmp_path):
    outside = write(tmp_path / "outside", {"notes.txt": "outside_name"})
    odd = {"binary.dat": b"binary_name\0", "latin.txt": b"latin_name \xff", "\x1b[2Jname.py": "x"}
    root = repository(tmp_path / "r", {"a": "plain_name", "huge.txt": "huge_name ", **odd})
    os.truncate(root / "huge.txt", 1 << 40)
    write(root, {"large.txt": "large_name " * 30_000})
    links = {"folder": outside, "link.txt": outside / "notes.txt", "loop": root}
    for name, target in links.items():
        (root / name).symlink_to(target)
    for name in ("pipe.txt", ".gitignore"):
        os.mkfifo(root / name)
    assert names(root) == ["plain_name"]


@pytest.mark.posix
@pytest.mark.parametrize("swap", [lambda it: os.mkfifo(it), lambda it: it.symlink_to("private")])
def test_a_file_that_is_swapped_while_it_is_opened_is_not_read(tmp_path, monkeypatch, swap):
    write(tmp_path, {"plain": "plain", "private": "private"})
    swap(tmp_path / "swapped")
    with monkeypatch.context() as patch:
        patch.setattr(os, "lstat", lambda _path: (tmp_path / "plain").stat())
        assert text_of(str(tmp_path / "swapped")) == ""


def test_secrets_do_not_become_names(tmp_path):
    sources = {
        ".gitignore": "!.env\n",
        **dict.fromkeys((".env", "prod.env", "id_rsa", "Secrets.yml", "tls.key"), "hiddenValue"),
        "deploy": "-----BEGIN OPENSSH PRIVATE KEY-----\nhiddenValue\n",
        "a": 'api_key = "hiddenValue"\n"dbPassword": "two hiddenValues"\nAUTH_TOKEN=hiddenValue\n',
        "b": f"postgres://admin:hiddenValue@host/db {'Ab1' * 20}+hiddenValue/",
    }
    assert set(names(repository(tmp_path / "r", sources))) == {
        "api_key",
        "dbPassword",
        "AUTH_TOKEN",
    }


def test_a_malformed_rule_does_not_void_the_others(tmp_path):
    rules = {".gitignore": "!\nb\\\n[z-a]\nb\n", ".git/info/exclude": "c\n"}
    root = repository(tmp_path / "r", {**rules, "a": "kept_name", "b": "b_name", "c": "c_name"})
    assert names(root) == ["kept_name"]


@pytest.mark.parametrize("limit", ["MOST_READ", "MOST_CHARACTERS", "MOST_COUNTED"])
def test_a_limit_leaves_out_the_older_files(tmp_path, monkeypatch, limit):
    root = age(repository(tmp_path / "r", {"a": "old_name", "b": "new_name"}), "b")
    monkeypatch.setattr(scan, limit, 1)
    assert names(root) == ["new_name"]


def test_listing_and_time_are_limited(tmp_path, monkeypatch):
    root = repository(tmp_path / "r", {"a": "top_name", "x/y/z/b": "deep_name"})
    monkeypatch.setattr(scan, "MOST_LISTED", 5)
    assert names(root) == ["top_name"]
    clock = iter(range(0, 10_000, 100))
    monkeypatch.setattr(time, "process_time", lambda: next(clock))
    assert names(root) == []
