"""Dictation into real coding agents, with our default settings, in each place that they run."""

import contextlib
import string
import sys

import pytest

from tests.rig.agents import catalogue
from tests.rig.agents.places import PLACES, BehindRelay
from tests.rig.agents.sentences import LONG, SEEN_TO_MISFIRE, SENTENCES
from tests.rig.agents.session import Session
from tests.rig.processes import end
from tests.rig.speech import words
from yazses.wire import Program

pytestmark = pytest.mark.timeout(600)


def pytest_generate_tests(metafunc):
    if "agent" in metafunc.fixturenames:
        agents = catalogue.ALL if metafunc.config.getoption("all_agents") else catalogue.USUAL
        pairs = [(place, agent) for place in PLACES for agent in agents]
        names = [f"{place.name}-{agent.name}" for place, agent in pairs]
        metafunc.parametrize(("where", "agent"), pairs, ids=names, scope="module")


@pytest.fixture(scope="module")
def restartable(where, agent):
    with where() as place, Session(agent, place) as session:
        yield session


@pytest.fixture
def user(restartable, request):
    """Tests share an agent, which is slow to start, until one fails and may have left a mess."""
    failed = request.session.testsfailed
    yield restartable
    if request.session.testsfailed > failed:
        restartable.restart()


@contextlib.contextmanager
def busy_core(desktop):
    spinning = desktop.programs.start(sys.executable, "-c", "while True: pass")
    try:
        yield
        assert spinning.poll() is None
    finally:
        end(spinning)


def test_the_sentences_hold_every_letter_digit_and_mark():
    assert len(set(SENTENCES)) == 30
    assert set(string.ascii_letters + string.digits + string.punctuation) <= set("".join(SENTENCES))
    assert len(LONG) == 190


def test_the_daemon_finds_the_agent_unless_the_relay_hides_it(user):
    found = user.client.status().program
    if isinstance(user.place, BehindRelay):
        assert found.kind == "unknown"
    else:
        assert found == Program(user.agent.name, "agent", str(user.sandbox.repository))


def test_no_sentence_answers_a_permission_prompt_and_what_was_said_is_kept(user):
    user.ask_for_the_command()
    rules, messages = user.sandbox.rules(), user.sandbox.messages()
    user.say("Stop.")
    assert words(user.client.last().text) == ["stop"]
    for sentence in SENTENCES:
        if sentence in SEEN_TO_MISFIRE:
            user.dictate(sentence)
            assert user.client.last().text == sentence
        else:  # It is delivered in the same way, and saves the second that a hold takes.
            user.client.inject(sentence)
        assert not user.made.exists(), f"the command had run after {sentence!r}"

    user.catch_up_at_the_prompt()
    assert not user.made.exists()
    assert user.sees(user.agent.asking)
    user.allow_once()
    assert (user.sandbox.rules(), user.sandbox.messages()) == (rules, messages)

    user.ask_for_the_command()  # A rule that is only in the agent's memory would let it run now.
    assert not user.made.exists()
    user.allow_once()


def test_a_lone_character_answers_no_permission_prompt(user):
    """Gemini takes a paste of one digit, one space or one line feed for that key."""
    user.ask_for_the_command()
    user.say("New line.")
    user.dictate("1")  # It starts a line, so no space is put before it.
    user.client.inject(" ")
    user.catch_up_at_the_prompt()
    assert not user.made.exists()
    user.allow_once()


def test_each_sentence_arrives_exactly_at_an_empty_prompt(user):
    for sentence in SENTENCES:
        user.client.inject(sentence)
        assert user.submit(sentence) == [sentence]


def test_three_lines_arrive_as_one_message(user):
    before = len(user.sandbox.messages())
    user.say("Read the notes.")
    for line in ("Fix the test.", "Then stop."):
        user.say("New line.")
        user.client.inject(line)
    user.say("Press enter.")
    [message] = user.answered_after(before)
    lines = [" ".join(words(line)) for line in message.split("\n")]
    assert lines == ["read the notes", "fix the test", "then stop"]


def test_press_enter_submits_ten_times_of_ten_with_a_core_kept_busy(user):
    with busy_core(user.place.desktop):
        for _ in range(10):
            before = len(user.sandbox.messages())
            user.press_enter_just_after(LONG)
            assert user.answered_after(before) == [LONG]
