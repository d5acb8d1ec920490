import random
import subprocess

import pytest

from yazses.text.shell_line import DEEPEST, TooDeepError, readings, split


def words(commands):
    return [command.words for command in commands]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a;b && c||d & e\nf", [["a"], ["b"], ["c"], ["d"], ["e"], ["f"]]),
        ("""a ';' "&&" \\| b""", [["a", ";", "&&", "|", "b"]]),
        ("a \\\n b", [["a", "b"]]),
        ("a#b # it's c\nd # e's", [["a#b"], ["d"]]),
        ("a # b; c", [["a"], ["c"]]),
        ("it's a; b", [["its", "a"], ["b"]]),
        ('a "b; c', [["a", "b"], ["c"]]),
        ("a) b", [["a"], ["b"]]),
        ("a (b; c", [["a", "(b; c"], ["b"], ["c"]]),
        (" ;; ", []),
    ],
)
def test_a_line_is_cut_into_commands_even_if_it_is_broken(line, expected):
    assert words(split(line)) == expected


def test_substitutions_are_read_except_in_single_quotes():
    [command] = split("""a "$(b ")")" `c` <(d) '$(e)' \\`f""")
    assert command.words == ["a", '$(b ")")', "`c`", "<(d)", "$(e)", "`f"]
    assert words(command.inner) == [["b", ")"], ["c"], ["d"]]


def test_redirections_are_no_arguments_and_a_pipe_may_end_a_line():
    first, second, third = split("2>err a >> 'o ut' b 2>&1 |\n c || d")
    assert first.words == ["a", "b"]
    assert first.redirects == [(">", "err"), (">>", "o ut"), (">&", "1")]
    assert (first.piped, second.piped, third.piped) == (False, True, False)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (r"a b\; c", [["a", "b\\"], ["c"]]),
        (r'a "b\"; c "d"', [["a", "b\\"], ["c", "d"]]),
        ('a "b`"; c"', [["a", 'b"; c']]),
        ("a `\n b", [["a", "b"]]),
        ("RD/s/q a/b /a:h/f /etc/x", [["RD", "/s", "/q", "a/b", "/a:h", "/f", "/etc/x"]]),
    ],
)
def test_a_line_is_also_read_as_a_windows_shell_reads_it(line, expected):
    posix, windows = readings(line)
    assert posix == split(line)
    assert words(windows) == expected


def test_braces_hold_commands_only_on_windows():
    [posix], [windows] = readings("%{a ${b}}")
    assert (words(posix.inner), words(windows.inner)) == ([], [["a", "${b}"]])


def test_a_windows_path_keeps_its_backslashes_in_every_reading():
    [commands] = readings(r'a .\b\ "C:\c d\" -e')
    assert words(commands) == [["a", ".\\b\\", "C:\\c d\\", "-e"]]


def test_brackets_have_a_greatest_depth():
    assert len(split("(" * DEEPEST + ")" * DEEPEST)) == 1
    with pytest.raises(TooDeepError):
        split("(" * (DEEPEST + 1))


@pytest.mark.posix
def test_words_are_those_that_bash_finds():
    pieces = ["a", " ", "'b c'", '"d; e"', "\\ ", "\\;", '"\\""', "'\\'", '"\\f"', "''", '"\'"']
    choose = random.Random(17)
    lines = ["x " + "".join(choose.choices(pieces, k=8)) for _ in range(200)]
    script = "\n".join(f"printf '%s\\t' {line}; echo" for line in lines)
    printed = subprocess.check_output(["bash", "-c", script], text=True).splitlines()
    assert [words(split(line)) for line in lines] == [[row.split("\t")[:-1]] for row in printed]
