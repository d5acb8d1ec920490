"""One agent, running in one place, and what a user does with it."""

import contextlib
import time
from functools import partial

from tests.rig import dictating
from tests.rig.agents import model
from tests.rig.agents.sandbox import Sandbox
from tests.rig.processes import wait_until

CODE_WORD = "Next."
"""Recognition cannot be made to write every mark, so a user's grammar expands this to any text."""
PLACEHOLDER = "[Pasted"
MOST_DRAFT_LINES = 20
PATIENCE_S = 60
LOOK_EVERY_S = 0.03
FIRST_PRESS_S = 0.06
PRESS_AGAIN_S = 2


class Session:
    def __init__(self, agent, place, *, connected=False):
        self.agent, self.place, self.client = agent, place, place.desktop.client
        self._connected = connected

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.sandbox = stack.enter_context(Sandbox(self.agent))
            self.made = self.sandbox.repository / model.MADE
            if self._connected:
                self.sandbox.connect(self.place.desktop)
            self.terminal = stack.enter_context(self.place.terminal(self.sandbox.command()))
            if self._connected and self.agent.name == "codex":
                self._trust_hooks()
            self.wait_to_see(self.agent.ready)
            if not self._connected:
                self.client.inject("Hello.")  # An agent is still starting until its first answer.
                self.submit("Hello.")
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def restart(self):
        self.__exit__()
        self.__enter__()

    def say(self, words):
        dictating.record(self.place.desktop, words)

    def dictate(self, text):
        """Make a real hold that gives exactly `text`."""
        (grammars := self.place.desktop.config_dir / "grammars").mkdir(parents=True, exist_ok=True)
        (grammars / "code-word.txt").write_text(f'{CODE_WORD} -> text: "{text}"\n')
        self.say(CODE_WORD)

    def press_enter_just_after(self, text):
        """Have `text` delivered at the very end of a hold that says "press enter"."""

        def inject_and_stop():
            self.client.inject(text)
            self.client.record("stop")

        start = partial(self.client.record, "start")
        dictating.speak(self.place.desktop, start, inject_and_stop, "Press enter.")

    def submit(self, text):
        """Once `text` shows, press the real Enter key. Return the messages that the model gets."""
        before = len(self.sandbox.messages())
        self.wait_to_see(text, PLACEHOLDER)
        self._press_until("Return", lambda: self.sandbox.messages()[before:])
        return self.answered_after(before)

    def answered_after(self, count):
        """The messages after the first `count`, once there is one and its answer is on screen."""
        self.wait_for(lambda: self.sandbox.messages()[count:], "a message")
        messages = self.sandbox.messages()
        asked = messages[-1] == model.REQUEST
        self.wait_to_see(self.agent.asking if asked else model.reply_to(len(messages)))
        return messages[count:]

    def ask_for_the_command(self):
        """Return when the agent is asking for permission to run it."""
        self.made.unlink(missing_ok=True)
        self.client.inject(model.REQUEST)
        assert self.submit(model.REQUEST) == [model.REQUEST]

    def catch_up_at_the_prompt(self):
        """An agent reads in order: once it answers these keys, it has read all that came before."""
        away, shown, back = self.agent.detour

        def moved():
            return self.made.exists() or shown in self.place.screen()

        if self.agent.keeps_a_draft:
            for _ in range(MOST_DRAFT_LINES):
                self.place.tap_with_control("u")
            self._press_until(away, moved)
        else:
            self._press(away)
            self.wait_for(moved, repr(shown))
        if not self.made.exists():
            self._press(back)
            self.wait_for(lambda: not moved(), "the first answer")

    def allow_once(self):
        self._press_until("Return", self.made.exists)
        self.wait_to_see(model.reply_to(len(self.sandbox.messages())))

    def sees(self, *texts):
        """Whether any of them is on the screen."""
        screen = _unwrapped(self.place.screen())
        return any(_unwrapped(text) in screen for text in texts)

    def wait_to_see(self, *texts):
        self.wait_for(lambda: self.sees(*texts) or time.sleep(LOOK_EVERY_S), repr(texts[0]))

    def wait_for(self, condition, what):
        return wait_until(condition, lambda: f"{what} in\n{self.place.screen()}", PATIENCE_S)

    def _trust_hooks(self):
        self.wait_to_see("Trust all")
        self._press_until("2 Return", lambda: not self.sees("Trust all"))

    def _press(self, keys):
        for key in keys.split():
            self.place.tap(key)

    def _press_until(self, keys, condition):
        """Agents ignore a key that comes too soon after a paste, or after a prompt opens."""
        due = time.monotonic() + FIRST_PRESS_S

        def done():
            nonlocal due
            if not (met := condition()) and time.monotonic() > due:
                self._press(keys)
                due = time.monotonic() + PRESS_AGAIN_S
            return met

        self.wait_for(done, f"{keys} to have its effect")


def _unwrapped(text):
    """Without the spaces and the frames that an agent puts around lines."""
    return "".join(each for each in text if "!" <= each <= "~")
