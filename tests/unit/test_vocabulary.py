import pytest

from yazses.config.scan import Scan, distinctive_terms
from yazses.text.vocabulary import Vocabulary

MINE = "# Mine\nGitHub\nREST\ncube control -> kubectl\ncube -> kube\nkubectl -> never\n"


@pytest.mark.parametrize(
    "content",
    [MINE, MINE.encode("utf-8-sig"), MINE.encode("utf-16"), MINE.replace("\n", " \r\n\r\n")],
)
def test_replacements_however_the_file_was_saved(terminal, content):
    terminal.configure(vocabulary=content)
    terminal.hear("Cube-Control rest on Github, a cube. Control the cubes.")
    assert terminal.text == "kubectl rest on GitHub, a kube. Control the cubes."
    assert terminal.warnings == []


def test_a_bad_line_is_named(terminal):
    terminal.configure(vocabulary="Grafana\ncube control ->\n")
    assert "vocabulary.txt:2: expected" in terminal.warnings[0]
    assert terminal.rules.vocabulary.terms == ["Grafana"]


def test_a_replacement_cannot_make_a_command(terminal):
    terminal.configure(vocabulary="go -> press enter")
    terminal.hear("go")
    assert (terminal.text, terminal.submitted) == ("press enter", [])


def test_of_thousands_of_terms_only_those_that_sound_alike_are_suggested():
    words = Vocabulary([*(f"widget_{number}" for number in range(5000)), "pytest", "load_grammar"])
    suggested = words.suggest("Run pie test on load grammar.")
    assert {each.term for each in suggested} == {"load_grammar", "pytest"}
    assert {("pytest", 4, 12), ("load_grammar", 16, 28)} <= set(suggested)
    assert words.suggest("Nothing like any of them.") == []
    assert Vocabulary(["Makefile", "pytest"]).suggest("Make the file pass the tests.") == []


def test_a_scan_finds_distinctive_names_and_honours_gitignore(tmp_path):
    files = {
        ".gitignore": "build/\n*.log\n",
        ".env": "SECRET_TOKEN=1",
        "build/out.py": "built_thing = 1",
        "src/.gitignore": "local.py\n!keep.log\n",
        "src/local.py": "local_thing = 1",
        "src/keep.log": "kept_thing",
        "src/other.log": "logged_thing",
        "src/parser.py": "import msgspec\nclass TokenStream:\n    shared_name = 'aB3xZ9qL0pW'\n",
        "src/main.py": "return shared_name",
    }
    for name, content in files.items():
        (path := tmp_path / "quokka" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
    terms = distinctive_terms(Scan(tmp_path / "quokka"), 500)
    names = {"quokka", "parser.py", "main.py", "keep.log"}
    assert set(terms) == names | {"msgspec", "TokenStream", "shared_name", "kept_thing"}
    assert terms.index("shared_name") < terms.index("TokenStream")
