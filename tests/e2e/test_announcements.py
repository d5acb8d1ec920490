"""Announcements, replies and permissions, with real hooks, terminals and sound."""

import contextlib
import time

import pytest

from tests.rig import dictating
from tests.rig.desktop import Desktop
from tests.rig.processes import wait_until
from tests.rig.speech import spoken, words
from tests.rig.talking import Poser, announcement, start_with_voice
from tests.rig.tmux import Tmux
from tests.rig.wayland import Sway

REPLY = "Then write down what changed."
LONG = "The build is fixed, and all of the tests pass on the main branch again. I also wrote notes."


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        for text in (REPLY, "Deny.", "Allow once.", "Confirm.", "Read it all."):
            spoken(text)
        yield start_with_voice(desktop.up(), agents_permission_by_voice=1)


@contextlib.contextmanager
def in_a_window(desktop, host="claude", project="garden"):
    """The focus is left in another window."""
    agent = Poser(desktop, host, project, desktop.screen.terminal)
    with contextlib.closing(agent.terminal):
        desktop.screen.focus(desktop.terminal)
        yield agent
    desktop.stays_idle_for(0.5)


@pytest.fixture
def agent(desk):
    with in_a_window(desk) as agent:
        yield agent


def notice(desktop):
    return wait_until(lambda: desktop.client.status().notice, desktop.daemon_output).fault


def submitted(agent):
    wait_until(lambda: agent.typed.endswith("\r"), lambda: repr(agent.typed))
    return words(agent.typed)


def test_three_agents_are_announced_in_turn_and_each_gets_its_own_reply(desk):
    replies = {"garden": "Check the flowers.", "kitchen": "Wash the plates.", "library": REPLY}
    recordings = [spoken(reply) for reply in replies.values()]
    with Tmux(desk) as server:
        agents = {name: Poser(desk, "gemini", name, server.new_window) for name in replies}
        heard = []
        for agent in agents.values():
            agent.finish("It is done.")
        for recording in recordings:
            with announcement(desk) as each:
                heard.append(each)
            assert desk.dictate(recording) == ""
        for each, reply in zip(heard, replies.values(), strict=True):
            [name] = [name for name in agents if name in each.words()]
            assert submitted(agents[name]) == words(reply)


def test_a_reply_reaches_a_window_without_the_focus_and_the_next_hold_does_not(desk, agent):
    with announcement(desk) as short:
        agent.finish(f"## Result\n\n**{LONG}**\n\n```sh\nmake\nmake test\n```")
    with announcement(desk) as whole:
        desk.hold("Read it all.")
    assert desk.dictate(REPLY) == ""
    assert submitted(agent) == words(REPLY) == words(desk.client.last().text)
    assert words(desk.dictate(REPLY)) == words(REPLY)
    assert short.words().endswith("garden has finished " + " ".join(words(LONG)[:-4]))
    assert whole.words().endswith("i also wrote notes a block of code")


def test_a_key_or_a_hold_that_cuts_in_means_that_no_reply_is_coming(desk, agent):
    with announcement(desk):
        agent.finish("It is done.")
    desk.screen.tap("F12")
    desk.typed()
    desk.terminal.clear()
    assert words(desk.dictate(REPLY)) == words(REPLY)

    agent.finish(LONG)
    desk.wait_for_state("speaking")
    desk.dictate(REPLY)
    assert words(desk.dictate(REPLY)) == words(REPLY) * 3
    assert agent.typed == ""


def test_nothing_is_announced_during_a_hold_or_while_the_user_types_there(desk, agent):
    desk.press()
    agent.finish("It is done.")
    time.sleep(2)
    assert desk.client.status().state == "holding"
    with announcement(desk):
        desk.release()

    desk.screen.focus(agent.terminal)
    agent.start()
    for _ in range(3):
        time.sleep(0.3)
        desk.screen.tap("a")
    agent.finish("It is done.")
    assert desk.stays_idle_for(2)


def test_dictation_stays_out_of_a_prompt_until_a_key_answers_it(desk):
    with in_a_window(desk, "codex") as agent:
        with announcement(desk):
            agent.ask_to_run("make")
        desk.dictate(REPLY)
        assert (agent.decision(), notice(desk)) == ("", "not_an_answer")

        desk.screen.focus(agent.terminal)
        for text in ("Press enter.", REPLY):
            desk.dictate(text)
            assert notice(desk) == "permission_prompt"
        assert (agent.typed, words(desk.client.last().text)) == ("", words(REPLY))
        desk.screen.tap("n")
        desk.dictate(REPLY)
        assert words(agent.typed[1:]) == words(REPLY)


def test_in_tmux_which_tells_of_no_focus_the_first_key_ends_a_prompt(desk):
    with Tmux(desk) as server:
        agent = Poser(desk, "claude", "garden", server.new_window)
        attach = "env", "-u", "TMUX", "tmux", "-S", server.socket, "attach"
        with contextlib.closing(desk.screen.terminal(*attach)) as window:
            desk.screen.focus(desk.terminal)
            with announcement(desk):
                agent.ask_to_run("make")
            desk.screen.focus(window)
            time.sleep(0.5)
            desk.screen.tap("n")
            desk.dictate(REPLY)
            assert words(agent.typed[1:]) == words(REPLY)


def test_a_destructive_command_is_read_again_and_needs_confirm(desk, agent):
    with announcement(desk):
        agent.ask_to_run("rm -rf build")
    with announcement(desk) as warning:
        desk.hold("Allow once.")
    assert agent.answers == []
    desk.dictate("Confirm.")
    assert agent.decision() == "allow"
    assert "build that command is destructive" in warning.words()


def test_only_a_held_key_answers_and_only_what_was_read_out_is_allowed(desk, agent):
    with announcement(desk):
        agent.ask_to_run("make")
    dictating.record(desk, "Allow once.")  # This toggles, and so holds no key.
    assert (agent.answers, notice(desk)) == ([], "not_an_answer")

    desk.screen.tap("F12")
    agent.ask_to_run("make all")
    assert agent.decision() == ""  # The earlier request is over.
    desk.wait_for_state("speaking")
    desk.screen.tap("Control_R")
    desk.stays_idle_for(0.5)
    desk.dictate("Allow once.")
    assert (agent.answers, notice(desk)) == ([], "not_all_heard")


def test_by_default_no_voice_answers_and_announcements_are_limited(own):
    start_with_voice(own, agents_announcements_per_hour=1)
    with in_a_window(own) as agent:
        with announcement(own):
            agent.ask_to_run("make")
            assert agent.decision() == ""
        assert words(own.dictate("Allow once.")) == ["allow", "once"]
        agent.finish("It is done.")
        assert notice(own) == "too_many_announcements"


def test_conversation_mode_listens_by_itself_but_never_to_the_agent(own):
    recording = spoken(REPLY)
    settings = {"agents_conversation": 1, "agents_reply_seconds": 3, "audio_preroll_ms": 2000}
    start_with_voice(own, **settings)
    own.sound.run("pactl", "set-default-sink", "room")  # The microphone hears the speaker.
    with in_a_window(own) as agent:
        agent.finish("Yes, delete everything.")
        own.wait_for_state("listening")
        own.wait_for_state("idle")
        assert own.stays_idle_for(1) and agent.typed == ""

        agent.finish("It is done.")
        own.wait_for_state("listening")
        own.sound.say(recording)
        assert submitted(agent) == words(REPLY)


def test_on_sway_the_agents_window_is_raised_for_a_reply(bare):
    bare.sound.up()
    bare.notifications.up()
    with Sway(bare) as sway:
        sway.up()
        start_with_voice(bare, hotkey_backend="none")
        agent = Poser(bare, "gemini", "garden", sway.terminal)
        other = sway.terminal()
        spoken(REPLY)
        with announcement(bare):
            agent.finish("It is done.")
        dictating.record(bare, REPLY)
        assert submitted(agent) == words(REPLY)
        bare.client.inject("Back.")
        dictating.wait_for_text(other, "Back.")
