"""Which of a repository's names are put before the engine, and for which words."""

import pytest

from yazses.text.names import Index, Names
from yazses.text.vocabulary import Vocabulary

NAMES = """
run_tests userName load_grammar token_stream TokenStream ThreadSafe pydantic parser.py package.json
logging add_test get_state set_value UseRedis wchar_t QuokkaStore mon_dir
"""


def suggested(text, own=None):
    found = Names(Index.of(NAMES.split())).suggest(text, own or Vocabulary())
    return {text[start:end]: name for name, start, end in found}


@pytest.mark.parametrize(
    "prose",
    [
        "Please run tests.",
        "Run the tests.",
        "Show the user name, or the username.",
        "It loads grammars.",
        "Add a test for the parser.",
        "Write a thread safe class.",
        "Fix the login page.",
        "Use Redis.",
        "What is it?",
        "It broke on Monday.",
        "Open parser.py.",
        "Which user? Name function and file.",
        "Why does the set state function fail?",
    ],
)
def test_plain_words_stay_plain(prose):
    assert suggested(prose) == {}


@pytest.mark.parametrize(
    ("text", "words", "name"),
    [
        ("Fix the run tests function.", "run tests", "run_tests"),
        ("Rename user name to login.", "user name", "userName"),
        ("It calls load grammar twice.", "load grammar", "load_grammar"),
        ("See load underscore grammar.", "load underscore grammar", "load_grammar"),
        ("Split the token stream class.", "token stream", "TokenStream"),
        ("Drop the token stream variable.", "token stream", "token_stream"),
        ("Open parser dot pie.", "parser dot pie", "parser.py"),
        ("Open Package.jason now.", "Package.jason", "package.json"),
        ("Read the Quakastore tests.", "Quakastore", "QuokkaStore"),
        ("Upgrade pie dantic today.", "pie dantic", "pydantic"),
    ],
)
def test_a_name_is_suggested_for_code_and_for_a_misheard_word(text, words, name):
    assert suggested(text)[words] == name


@pytest.mark.parametrize(
    ("own", "left"),
    [
        (Vocabulary(["RunTests"]), {"RunTests"}),
        (Vocabulary(replacements={"run tests": "make check"}), set()),
    ],
)
def test_the_users_own_vocabulary_wins(own, left):
    found = suggested("The run tests function calls load grammar.", own)
    assert set(found.values()) == left | {"load_grammar"}
