"""One text, read as a grammar over the shipped ones and as a vocabulary, and then put to use.

A bad line is named and changes nothing else. Whatever loads can be spoken without a crash, and
no entry of either file turns into a control character.
"""

import copy
import unicodedata
import warnings

from yazses import actions as act
from yazses.config.rules import load_grammar
from yazses.text import vocabulary
from yazses.text.grammar_file import read_into
from yazses.text.interpreter import Interpreter
from yazses.text.shell_rule import ShellRules
from yazses.text.situation import Rules, Situation

warnings.simplefilter("ignore")  # Of odd regular expressions.
SHIPPED = load_grammar("en", warn=print)
SLOTS = {"{keys}": "control tab twice", "{count}": "2", "{words}": "alpha dash bravo"}


def shipped():
    grammar = copy.copy(SHIPPED)
    grammar.whole = dict(grammar.whole)
    grammar.shell_rules = type(SHIPPED.shell_rules)(ShellRules)
    for section, rules in SHIPPED.shell_rules.items():
        filed = {program: set(each) for program, each in rules._by_program.items()}
        grammar.shell_rules[section]._by_program = filed
    for name in ("slotted", "tables", "patterns"):
        groups = {key: dict(group) for key, group in getattr(grammar, name).items()}
        setattr(grammar, name, type(getattr(grammar, name))(dict, groups))
    return grammar


def check(data):
    text, grammar = data.decode(errors="ignore"), shipped()
    lines = text.split("\n")
    grammar_problems = read_into(grammar, text)
    words, vocabulary_problems = vocabulary.parse(text)
    for problems in (grammar_problems, vocabulary_problems):
        numbers = [number for number, _ in problems]
        assert numbers == sorted(set(numbers))
        assert all(lines[number - 1].strip() and cause for number, cause in problems)

    bad = {number for number, _ in vocabulary_problems}
    rest, none = vocabulary.parse("\n".join(x for n, x in enumerate(lines, 1) if n not in bad))
    assert (rest.terms, rest.replacements, none) == (words.terms, words.replacements, [])
    suggested = words.suggest(lines[-1])
    assert all(term in words.terms and lines[-1][start:end] for term, start, end in suggested)
    assert len(suggested) <= vocabulary.MOST_SUGGESTED
    assert not has_control("".join([grammar.likely, *words.terms, *words.replacements.values()]))

    # Without the guard: a user's own regular expression may be as slow as they like.
    rules = Rules(grammar, words, False, True, spoken_punctuation=True, drop_fillers=True)
    interpreter, at = Interpreter(), Situation(rules, act.Target(1), act.GUI, 0)
    for line in lines[-6:]:
        said = line.partition("->")[0].partition("|")[0]
        for slot, sample in SLOTS.items():
            said = said.replace(slot, sample)
        for lead in ("", "shell ", "spell ", "press "):
            for action in interpreter.hear(lead + said, at):
                if isinstance(action, act.Text):
                    assert not has_control(action.text)
                elif isinstance(action, act.Stroke):
                    key = action.key
                    assert key in act.NAMED_KEYS or (len(key) == 1 and not has_control(key))
                    assert set(action.modifiers) <= set(act.MODIFIERS)


def has_control(text):
    return any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in text)
