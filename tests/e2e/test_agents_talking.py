"""The whole spoken loop with real coding agents, from `yazses connect` to its removal."""

import pytest

from tests.rig.agents import catalogue, model
from tests.rig.agents.places import InXterm
from tests.rig.agents.session import Session
from tests.rig.desktop import BIN
from tests.rig.speech import spoken, words
from tests.rig.talking import announcement, start_with_voice

pytestmark = pytest.mark.timeout(600)

PROMPT, REPLY = "Please read the notes.", "Now run the tests again."
CONNECTED_FILES = (
    *(".codex/config.toml", ".codex/hooks.json", ".claude.json", ".claude/settings.json"),
    *(".gemini/settings.json", ".gemini/policies/*", ".config/opencode/opencode.json"),
    ".config/opencode/plugins/*",
)


def pytest_generate_tests(metafunc):
    agents = catalogue.ALL if metafunc.config.getoption("all_agents") else [catalogue.CODEX]
    metafunc.parametrize("agent", agents, ids=[agent.name for agent in agents])


def test_a_turn_is_announced_answered_and_its_permission_given_or_denied(agent):
    said = {text: spoken(text) for text in (PROMPT, REPLY, "Deny.", "Allow once.", "Green.")}
    with InXterm() as place:
        desktop = start_with_voice(place.desktop, agents_permission_by_voice=1, mcp_ask_human=1)
        with Session(agent, place, connected=True) as user:
            messages = user.sandbox.messages

            def submit(text):
                """Return with the focus in another window. No key is pressed after the Enter."""
                user.wait_to_see(text)
                before = len(messages())
                desktop.dictate("Press enter.")
                desktop.screen.focus(desktop.terminal)
                user.wait_for(lambda: messages()[before:], "the message")

            def send(text):
                desktop.screen.focus(user.terminal)
                user.client.inject(text)
                submit(text)

            desktop.dictate(said[PROMPT])
            with announcement(desktop) as result:
                submit(user.client.last().text)
            with announcement(desktop):
                desktop.hold(said[REPLY])
            assert [*map(words, messages())] == [words(PROMPT), words(REPLY)]
            assert desktop.typed() == ""
            assert desktop.screen.display.get_input_focus().focus.id == desktop.terminal.window
            desktop.screen.focus(user.terminal)
            assert user.sees(messages()[-1])

            with announcement(desktop) as request:
                send(model.REQUEST)
            desktop.hold(said["Deny."])
            settle(user)
            assert not user.made.exists() and not user.sees(agent.asking)

            rules = user.sandbox.rules()
            with announcement(desktop):
                send(model.REQUEST)
            desktop.hold(said["Allow once."])
            user.wait_for(user.made.exists, "the command to run")
            settle(user)
            assert user.sandbox.rules() == rules

            send(model.CONSULT)  # No prompt on the screen comes before the question.
            desktop.wait_for_state("listening")
            desktop.hold(said["Green."])
            desktop.notifications.wait_for("Green")

            assert "repository has finished answered message" in result.words()
            asked = "needs permission it wants to run touch yellow hyphen banana allow once or deny"
            assert request.words().endswith(asked)
            user.sandbox.connect(desktop, "--remove")
            home = user.sandbox.home
            left = [path for pattern in CONNECTED_FILES for path in home.glob(pattern)]
            assert not [path for path in left if str(BIN) in path.read_text()]
            if agent is catalogue.CODEX:  # It has added a table of its own.
                [(name, original)] = agent.settings(user.sandbox.repository).items()
                assert left == [home / name] and left[0].read_text().startswith(original)
                assert "hooks" not in left[0].read_text()


def settle(user):
    """Wait for the agent's own prompt, and for whatever it announces on the way there."""
    desktop = user.place.desktop
    desktop.screen.focus(user.terminal)
    user.wait_for(lambda: not user.sees(user.agent.asking), "the prompt to go")
    desktop.stays_idle_for(3)
