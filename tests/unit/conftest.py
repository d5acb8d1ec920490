import pytest

from yazses import actions as act
from yazses.config.reader import load_settings
from yazses.config.rules import load_rules
from yazses.text.interpreter import Interpreter
from yazses.text.situation import Mode, Situation


class Terminal:
    """The real rules and interpreter in front of a line editor that is only a string."""

    def __init__(self, home):
        self.home, self.interpreter = home, Interpreter()
        self.target, self.profile, self.now = act.Target(1), act.Profile(), 0
        self.text, self.submitted, self.keys, self.told, self.opened = "", [], [], [], []
        self.configure()

    def configure(self, settings="", grammar="", vocabulary=""):
        (self.home / "grammars").mkdir(exist_ok=True)
        files = {
            "config.toml": settings,
            "grammars/mine.txt": grammar,
            "vocabulary.txt": vocabulary,
        }
        for name, content in files.items():
            (self.home / name).write_bytes(
                content if isinstance(content, bytes) else content.encode()
            )
        self.warnings = []
        settings = load_settings(self.warnings.append)
        self.rules = load_rules(settings, self.warnings.append)
        self.language = settings.stt.language

    def hear(self, *utterances, mode=Mode.EITHER, can_see=True):
        for utterance in utterances:
            situation = Situation(
                self.rules, self.target, self.profile, self.now, mode, can_see, self.language
            )
            actions = self.interpreter.hear(utterance, situation)
            for action in actions:
                self._apply(action)
        return actions

    def hear_in_two(self, so_far, utterance, meanwhile=lambda: None):
        situation = Situation(self.rules, self.target, self.profile, self.now)
        opening, actions = self.interpreter.begin(so_far, situation)
        if not opening:
            return self.hear(utterance) and opening
        meanwhile()
        actions += self.interpreter.finish(opening, utterance[len(opening) :], situation)
        for action in actions:
            self._apply(action)
        return opening

    def _apply(self, action):
        match action:
            case act.Text(text):
                self.text += text
            case act.Erase(count):
                self.text = self.text[:-count]
            case act.Stroke("enter", ()):
                self.submitted.append(self.text)
                self.text = ""
            case act.Stroke():
                self.keys.append(str(action))
            case act.Tell(fault):
                self.told.append(fault)
            case act.Open(url):
                self.opened.append(url)


@pytest.fixture
def terminal(home):
    return Terminal(home)
