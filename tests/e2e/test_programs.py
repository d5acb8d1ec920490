"""Real programs in real terminals: each is found, and gets its text in the way that is safe."""

import contextlib
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from tests.rig.desktop import Desktop
from tests.rig.dictating import record
from tests.rig.processes import end, wait_until
from tests.rig.screen import Terminal
from tests.rig.speech import words
from tests.rig.tmux import Tmux
from yazses.client import YazsesError

SAID = "Delete the old address."
PROMPT = sys.executable, Path(__file__).parents[1] / "rig/prompt.py"
VIM = "vim", "-u", "DEFAULTS", "-n", "-i", "NONE"
BASH = "bash", "--norc"
CHAT = """<title>ready</title><textarea autofocus onfocus="document.title = 'focused'"
oninput="document.title = JSON.stringify(value)"
onkeydown="if (event.key == 'Enter') value = 'sent'"></textarea>"""


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        desktop.config_dir.mkdir()
        (desktop.config_dir / "config.toml").write_text('applications.keyed.delivery = "keys"')
        (screens := desktop.root / "screens").mkdir(mode=0o700)
        desktop.env["SCREENDIR"] = str(screens)
        with Tmux(desktop) as desktop.tmux:
            yield desktop.up().start_daemon()


@contextlib.contextmanager
def running(desk, folder, name, *command, **options):
    """A terminal in which the daemon has found the program `name`."""
    terminal = desk.screen.terminal("env", "-C", folder, *command, **options)
    try:
        wait_for(desk, name)
        yield terminal
    finally:
        terminal.close()


def found(desk):
    desk.client.inject("")
    return desk.client.status().program


def wait_for(desk, name):
    wait_until(lambda: (it := found(desk)) and it.name == name, lambda: repr(found(desk)))


def wait_for_vim(desk, folder):
    wait_until((folder / "ready").exists, "vim")
    time.sleep(0.3)  # It asks for brackets just after that.


def vim_on(file):
    return *VIM, "-c", "autocmd VimEnter * call writefile([], 'ready')", file


def saved(desk, file):
    desk.screen.run("xdotool", "type", "ZZ")
    return wait_until(lambda: file.exists() and file.read_text(), "vim to save")


def window_named(desk, title):
    with contextlib.suppress(subprocess.CalledProcessError):
        return desk.screen.run("xdotool", "search", "--onlyvisible", "--name", title)


def in_tmux(desk, folder, *command):
    return "tmux", "-S", desk.tmux.socket, "new-session", "-s", folder.name, "-c", folder, *command


def in_screen(desk, folder, *command):
    usual = "-T", "screen.xterm-256color"  # That is what it becomes in most terminals.
    return "screen", "-c", "/dev/null", "-q", *usual, "-S", folder.name[-20:], *command


@pytest.mark.parametrize("inside", [lambda *given: given[2:], in_tmux, in_screen])
def test_vim_in_normal_mode_takes_words_and_line_breaks_as_text(desk, tmp_path, inside):
    with running(desk, tmp_path, "vim", *inside(desk, tmp_path, *vim_on("note"))):
        wait_for_vim(desk, tmp_path)
        desk.dictate(SAID)
        program = desk.client.status().program
        assert (program.name, program.kind, program.folder) == ("vim", "editor", str(tmp_path))
        assert "'vim' (editor)" in desk.yazses("status").stdout
        desk.dictate("New line.")
        desk.client.inject("dd")
        text = saved(desk, tmp_path / "note")
    assert SAID[:-1] in text and text.count("\n") == 2 and "dd" in text


def test_the_program_is_followed_through_a_script_and_back_to_the_shell(desk, tmp_path):
    (tmp_path / "edit").write_text(f"{' '.join(VIM)}; true")
    with running(desk, tmp_path, "bash", *BASH):
        assert (found(desk).kind, desk.client.status().delivery) == ("shell", "keys")
        desk.client.inject("sh edit")
        desk.screen.tap("Return")
        wait_for(desk, "vim")
        assert desk.client.status().delivery == "real_paste"
        assert "'vim' (editor)" in desk.yazses("doctor").stdout
        desk.screen.run("xdotool", "type", "ZQ")
        wait_for(desk, "bash")


def test_a_password_prompt_gets_nothing_even_if_it_appears_during_the_hold(desk, tmp_path):
    ask = f"{sys.executable} -c \"import getpass; open('got', 'w').write(getpass.getpass())\""
    script = f"until [ -e go ]; do sleep 0.1; done; {ask}"
    terminal = desk.screen.terminal("env", "-C", tmp_path, "sh", "-c", script)
    desk.press()
    (tmp_path / "go").touch()
    wait_until(lambda: found(desk).kind == "password", "the prompt")
    desk.dictate(SAID)
    desk.notifications.wait_for("password is being asked for")
    assert (words(desk.client.last().text), desk.client.last().typed) == (words(SAID), False)
    with pytest.raises(YazsesError, match="password"):
        desk.client.last(type=True)
    desk.screen.run("xdotool", "type", "mine\r")
    terminal.process.wait(10)
    assert (tmp_path / "got").read_text() == "mine"


@pytest.mark.parametrize("program", [PROMPT, BASH], ids=["pasted", "typed"])
def test_a_tmux_pane_in_copy_mode_gets_the_words(desk, tmp_path, program):
    name, log = ("prompt", tmp_path / "lines") if program is PROMPT else ("bash", None)
    command = in_tmux(desk, tmp_path, *program, *filter(None, [log]))
    with running(desk, tmp_path, name, *command):
        desk.tmux.tmux("copy-mode", "-t", tmp_path.name)
        desk.client.inject("echo quite so")
        wait_until(
            lambda: "echo quite so" in desk.tmux.tmux("capture-pane", "-p", "-t", tmp_path.name),
            "the words",
        )
    assert desk.tmux.tmux("list-buffers") == ""


@pytest.mark.parametrize("line", ["seq 500 | less", "GIT_PAGER=less git -p help -a"])
def test_a_pager_gets_a_key_that_is_asked_for_and_no_text(desk, tmp_path, line):
    with running(desk, tmp_path, "bash", *BASH):
        desk.client.inject(line)
        desk.screen.tap("Return")
        wait_for(desk, "less")
        with pytest.raises(YazsesError, match="pager"):
            desk.client.inject("a quick look")
        assert "It gets no text" in desk.yazses("status").stdout
        desk.dictate("Press Quebec.")
        wait_for(desk, "bash")


def test_words_do_not_follow_a_change_of_tmux_pane(desk, tmp_path):
    with running(desk, tmp_path, "bash", *in_tmux(desk, tmp_path, *BASH)):
        desk.press()
        desk.tmux.tmux("split-window", "-t", tmp_path.name, *BASH)
        desk.dictate(SAID)
        assert desk.client.status().notice.fault == "focus_moved"
        assert "address" not in desk.tmux.tmux("capture-pane", "-p", "-t", tmp_path.name)


def test_a_tmux_popup_is_not_taken_for_the_shell_beneath_it(desk, tmp_path):
    with running(desk, tmp_path, "bash", *in_tmux(desk, tmp_path, *BASH)):
        popup = "display-popup", "-E", "-t", tmp_path.name, " ".join(VIM)
        desk.tmux.start("tmux", "-S", desk.tmux.socket, *popup)
        wait_for(desk, "vim")
        assert desk.client.status().delivery == "real_paste"


def test_the_current_window_of_screen_is_found(desk, tmp_path):
    control = "screen", "-S", tmp_path.name[-20:], "-X"
    with running(desk, tmp_path, "bash", *in_screen(desk, tmp_path, *BASH)):
        try:
            desk.screen.run(*control, "screen", *VIM)
            wait_for(desk, "vim")
            desk.screen.run(*control, "select", "0")
            wait_for(desk, "bash")
        finally:
            desk.screen.run(*control, "quit")


@pytest.mark.parametrize(("application", "delivery"), [("XTerm", "real_paste"), ("Keyed", "keys")])
def test_an_unknown_program_gets_a_paste_unless_the_user_says_otherwise(
    desk, application, delivery
):
    terminal = desk.screen.terminal(application=application, posing_as="mystery")
    desk.client.inject("Why? Because.")
    assert (terminal.settled(), desk.client.status().delivery) == ("Why? Because.", delivery)
    terminal.close()


def test_a_program_that_wants_no_brackets_gets_a_space_for_a_line_break(desk):
    terminal = desk.screen.terminal(posing_as="mystery")
    desk.dictate("New paragraph.")
    desk.notifications.wait_for("you got a space")
    assert terminal.settled() == " "
    terminal.close()


def test_a_users_grammar_names_another_agent(desk):
    (grammars := desk.config_dir / "grammars").mkdir()
    (grammars / "mine.txt").write_text("[agents]\nour-helper\n")
    terminal = desk.screen.terminal(posing_as="our-helper.py")
    assert found(desk).kind == "agent"
    terminal.close()


def test_where_keys_are_not_seen_an_enter_by_hand_hides_no_line_and_leaves_no_space(own):
    own.start_daemon(hotkey_backend="evdev")  # It cannot open, and X11 then reports no keys.
    own.client.inject("This is a sentence.")
    own.client.inject("So is this.")
    own.screen.tap("Return")
    wait_until(lambda: own.terminal.text.endswith("\r"), "the Enter")
    own.client.inject("git reset --hard")
    record(own, "Press enter.")
    assert own.client.status().held_enter
    assert own.terminal.settled() == "This is a sentence. So is this.\rgit reset --hard"


def test_a_browser_gets_a_line_break_and_its_form_is_not_sent(desk, tmp_path):
    (tmp_path / "chat.html").write_text(CHAT)
    offline = "unshare", "--map-current-user", "--net"
    options = "--no-sandbox", "--no-first-run", "--disable-gpu", f"--user-data-dir={tmp_path}/it"
    browser = desk.screen.start(*offline, "chromium", *options, tmp_path / "chat.html")
    try:
        window = wait_until(partial(window_named, desk, "^ready"), "the browser", 120)
        desk.screen.focus(Terminal(browser, int(window), None))
        title = partial(desk.screen.run, "xdotool", "getwindowname", window.strip())
        wait_until(lambda: title().startswith("focused"), title)
        desk.client.inject("One.")
        desk.dictate("New line.")
        desk.client.inject("Two.")
        wait_until(lambda: title().startswith(r'"One.\nTwo."'), title)
    finally:
        end(browser)
