"""What is typed for what developers say, and that ordinary sentences come through unchanged."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig import writing
from tests.rig.writing import typed
from yazses import actions as act
from yazses.faults import Fault
from yazses.text.names import Index, Names


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    return writing.names_of(writing.project(tmp_path_factory.mktemp("writing") / "project"))


def test_every_developers_sentence_is_written_as_a_typist_would(names):
    wanted = {case.said: case.wanted for case in writing.cases()}
    assert {it.said: typed(it.said, it.target, names) for it in writing.cases()} == wanted
    assert len(wanted) >= 195


@pytest.mark.parametrize("target", ["agent", "gui"])
def test_no_ordinary_sentence_is_changed(names, target):
    sentences = writing.sentences()
    assert [typed(sentence, target, names) for sentence in sentences] == sentences
    assert len(set(sentences)) == 500


@pytest.mark.parametrize(
    ("heard", "wanted"),
    [
        ("Move it into libslash format.js now.", "Move it into lib/format.js now."),
        ("Summarize docslash architecture dot md.", "Summarize docs/architecture.md."),
        ("Read source/components/header.tsx first.", "Read src/components/Header.tsx first."),
        ("Follow its sign contributing dot MD here.", "Follow @CONTRIBUTING.md here."),
        ("Put it in the.env file.", "Put it in the .env file."),
        ("Update the Claude.md file.", "Update the CLAUDE.md file."),
        ("Try local host 8000 again.", "Try localhost:8000 again."),
        ("Bump Numpey to 1.26 point 4.", "Bump numpy to 1.26.4."),
        ("Call it Snake Case Max RetryCount and stop.", "Call it max_retry_count and stop."),
        ("Run it with dash-dash-verbose.", "Run it with --verbose."),
        ("Use a list. No, wait. A set.", "Use a set."),
        ("Wait five seconds, no wait, ten.", "Wait 10 seconds."),
        ("Add a test, scratch that, fix the bug first.", "Fix the bug first."),
        ("Open underscore underscore init underscore underscore dot py.", "Open __init__.py."),
        ("Add a dunder init dot py.", "Add a __init__.py."),
        ("Fix docker dash compose dot Y M L.", "Fix docker-compose.yml."),
        ("Pass dash dash port equals eight thousand.", "Pass --port=8000."),
        ("Find all star dot test dot T S files.", "Find all *.test.ts files."),
        ("Fix open paren auth close paren colon refresh tokens.", "fix(auth): refresh tokens"),
        ("Delete it all. Scratch that. Keep the tests.", "Keep the tests."),
        ("It shipped in twenty twenty four.", "It shipped in 2024."),
        ("Literal run it, press enter.", "run it, press enter."),
        ("Pin it to two point two point three.", "Pin it to 2.2.3."),
        ("Open vite dot config dot T S now.", "Open vite.config.ts now."),
        ("Add a dash Q flag.", "Add a -q flag."),
        ("Describe the rules in contributing.md", "Describe the rules in CONTRIBUTING.md."),
        ("Can you? Can you add a test?", "Can you add a test?"),
        ("Change it inpackage.json now.", "Change it in package.json now."),
        ("Try it with -frozen lock file.", "Try it with --frozen-lockfile."),
        ("Copy the keys from .inv.example.", "Copy the keys from .env.example."),
        ("It starts at 11.45.", "It starts at 11:45."),
        ("Now rename, get user by id to fetch user.", "Now rename get_user_by_id to fetch_user."),
        ("If it fails, um, retry.", "If it fails, retry."),
        ("That looks wrong, uh, check the log.", "That looks wrong, check the log."),
        ("The users, uh, open the app.", "The users open the app."),
        ("It takes five to ten seconds.", "It takes 5 to 10 seconds."),
        ("We raised two million dollars.", "We raised $2 million."),
        ("It has twelve thousand five hundred rows.", "It has 12,500 rows."),
        ("Copy dot env dot example first.", "Copy .env.example first."),
        ("Add a dash dash output dash format option.", "Add a --output-format option."),
        ("Pass dash dash jobs equals four.", "Pass --jobs=4."),
        ("Serve slash API slash users slash colon ID.", "Serve /api/users/:id."),
        ("Look in slash Etsy slash hosts.", "Look in /etc/hosts."),
        ("Use S T D colon colon vector here.", "Use std::vector here."),
        ("Fix the CI slash CD and slash or the docs.", "Fix the CI/CD and/or the docs."),
        ("Store it in S three as UTF eight.", "Store it in S3 as UTF-8."),
        ("See issue number eight seventy three.", "See issue number 873."),
    ],
)
def test_what_the_recogniser_really_writes(names, heard, wanted):
    assert typed(heard, names=names) == wanted


@pytest.mark.parametrize(
    ("heard", "wanted"),
    [
        (
            "Delete the logs in staging but keep the backups, no wait, in production.",
            "Delete the logs in production but keep the backups.",
        ),
        ("Make the left column wider, I mean the right column.", "Make the right column wider."),
        ("Run it on Friday at midnight, sorry, on Saturday.", "Run it on Saturday at midnight."),
        ("Send it to Anna tomorrow, sorry, to Ben.", "Send it to Ben tomorrow."),
        ("Ask Anna Smith about it, no wait, Ben.", "Ask Ben about it."),
        ("Use a list for it, no wait, a set, and stop.", "Use a set for it, and stop."),
        ("Run it at the end of the day, no wait, at noon.", "Run it at noon."),
        ("Ship it on the first Friday, no wait, on Monday.", "Ship it on Monday."),
        ("Keep it on disk for now, no wait, on tape for good.", "Keep it on tape for good."),
    ],
)
def test_a_correction_keeps_what_followed_the_phrase_that_it_replaces(heard, wanted):
    assert typed(heard) == wanted


@pytest.mark.parametrize(
    ("heard", "wanted"),
    [
        ("The set up took all day.", "The set up took all day."),
        ("The hook set up a listener.", "The hook set up a listener."),
        ("The class start date is Monday.", "The class start date is Monday."),
        ("Fix the set up function.", "Fix the set_up function."),
        ("Lower default pool size to twenty.", "Lower DEFAULT_POOL_SIZE to 20."),
        ("Lower the default pool size.", "Lower the default pool size."),
    ],
)
def test_a_name_is_written_only_where_its_words_are_not_english(heard, wanted):
    names = Names(Index.of(["set_up", "start_date", "DEFAULT_POOL_SIZE"]))
    assert typed(heard, names=names) == wanted


@pytest.mark.parametrize(
    "sentence",
    [
        "Shell scripts should use strict mode.",
        "Snake case is the convention in this repo, so keep it.",
        "Users press enter twice.",
        "Nothing happens when I press enter.",
        "When it fails, it fails silently.",
        "When I run it, it crashes.",
        "I broke the build, sorry, the fix is coming.",
        "It's a bug, actually a serious one.",
        "When I say soon, I mean today.",
        "Did the test pass? No, the test failed.",
        "Make the red dot go away.",
        "Run a t-test on the pre- and post-launch data.",
        "It was a fifty fifty chance.",
        "Make git ignore the build folder.",
        "Correct it to match the docs.",
        "I have two ten year old sons.",
        "We ran four thirty minute sessions.",
        "We split it sixty forty.",
        "Two or three hundred people came.",
        "The food was good, I mean really good.",
        "I can't come on Monday, sorry, Tuesday is bad too.",
        "I'll be there at six, sorry, seven people are ahead of me.",
        "It was not love, no, it was habit.",
        "Good news, no wait, and the food was great.",
        "Short queue, no wait, friendly staff.",
        "Book online, no wait, no fuss.",
        "I should go. No, wait. Stay a little longer.",
        "Look at the data, the data never lies.",
        "Will Will come?",
        "The snake case convention came from C.",
        "Snake case looks ugly.",
        "Camel case names confuse me.",
        "Shell reported record profits.",
        "Literal strings are slow.",
        "We need to hash 20 passwords.",
        "Companies slash dev budgets in a downturn.",
        "Please call first name tomorrow.",
        "Well dot dot dot I wonder.",
    ],
)
def test_a_sentence_that_only_resembles_something_else_stays(names, sentence):
    assert typed(sentence, names=names) == sentence


@pytest.mark.parametrize(
    ("said", "line"),
    [
        ("chmod -R 755 build", "chmod -R 755 build"),
        ("Grep dash capital r foo.", "grep -R foo"),
        ("Cat dot env.", "cat .env"),
        ("Find dot dash name star dot py.", "find . -name *.py"),
        ("ls dash l a", "ls -la"),
        ("RM RF build.", "rm -rf build"),
        ("Sudo R M R F build.", "sudo rm -rf build"),
        ("LSLA pipe head.", "ls -la | head"),
        ("R M-RF build.", "rm -rf build"),
        ("Sudo L S O F-I.", "sudo lsof -i"),
        ("RM roof.", "rm roof"),
        ("RM RF dot text.", "rm rf.txt"),
        ("RM RF slash old.", "rm rf/old"),
        ("Echo RM RF.", "echo rm rf"),
        ("Head dash n twenty.", "head -n 20"),
        ("Cube Control Git Pods Dash and Staging.", "kubectl get pods -n staging"),
        ("Git checkout dash B add dash login.", "git checkout -b add-login"),
        ("Go test dot slash dot dot dot.", "go test ./..."),
        ("Kill dash nine twelve thirty four.", "kill -9 1234"),
        ("Git rebase dash I head tilde three.", "git rebase -i HEAD~3"),
        ("Git diff main dot dot head pipe head.", "git diff main..HEAD | head"),
        ("Git checkout dash dash dot.", "git checkout -- ."),
        ("Cargo test dash dash dash dash nocapture.", "cargo test -- --nocapture"),
        ("Pytest two greater than ampersand one.", "pytest 2>&1"),
        ("Git clone foo slash bar dot git.", "git clone foo/bar.git"),
        ("Export node underscore env equals production.", "export NODE_ENV=production"),
        (
            "Git commit dash M quote add dot env to GitHub quote.",
            'git commit -m "add .env to GitHub"',
        ),
        ("C P dot env dot example dot env.", "cp .env.example .env"),
        ("Echo dollar home.", "echo $HOME"),
        ("R M dash R tilde slash dot S S H slash old.", "rm -r ~/.ssh/old"),
        ("R M dash R conf dot D slash old.", "rm -r conf.d/old"),
        ("C P notes dot text slash var slash log.", "cp notes.txt /var/log"),
        ("Dot slash gradle W build.", "./gradlew build"),
        ("L S O F dash I colon eighty eighty.", "lsof -i :8080"),
        ('Git commit dash m "Fix the bug".', 'git commit -m "fix the bug"'),
        ("Um, git status, press enter.", "git status<ENTER>"),
    ],
)
def test_a_shell_line_needs_the_word_shell_only_away_from_a_shell(said, line):
    assert typed(said, "shell") == typed(f"Shell {said}", "agent") == line


@pytest.mark.parametrize(
    ("heard", "line"),
    [
        ("Shall npx playwright test --headed?", "npx playwright test --headed"),
        ("Shellcat package.jsonpipe jq", "cat package.json | jq"),
        ("Git log dash dash one line dash and fifteen.", "git log --oneline -n 15"),
        ("Pseudo system control restart engine X.", "sudo systemctl restart nginx"),
        ("U V run rough check.", "uv run ruff check"),
        ("Git diff-staged.", "git diff --staged"),
        ("Git cherry-pick main.", "git cherry-pick main"),
        ("Roughcheck dot", "ruff check ."),
        ("Cdot dot slash pipeline.", "cd ../pipeline"),
        ("Touchnotes.txt", "touch notes.txt"),
        ("Catalog.json", "catalog.json"),
        ("Echo $PATH.", "echo $PATH"),
        ("Shall we go home?", "Shall we go home?"),
    ],
)
def test_words_that_the_recogniser_runs_together_are_parted_at_a_shell(heard, line):
    assert typed(heard, "shell") == line


def test_a_sentence_stays_one_at_a_shells_prompt(terminal):
    terminal.target = act.Target(1, "", "tty", act.Program("bash", "shell"))
    terminal.hear("Why is this so slow?")
    terminal.interpreter.screen.add(' "')
    terminal.hear("Initial commit.")
    assert terminal.text == "Why is this so slow? Initial commit."
    terminal.configure("text.shell_lines = false")
    assert terminal.hear("press control c", "Git status.") == [act.Text("Git status.")]


def test_cleanup_can_be_turned_off_and_code_is_still_written(terminal):
    terminal.configure("text.cleanup = false")
    terminal.hear("Um, use the the list, no wait, twenty sets in main dot py.")
    assert terminal.text == "Um, use the the list, no wait, twenty sets in main.py."


@pytest.mark.parametrize(
    ("language", "said", "wanted"),
    [
        ("pt", "Eu comprei um livro.", "Eu comprei um livro."),
        ("de", "Er kommt, äh, um acht.", "Er kommt um acht."),
        ("de", "Die Frau, die die Tests schreibt.", "Die Frau, die die Tests schreibt."),
        ("de", "Nimm eine Liste, nein warte, eine Menge.", "Nimm eine Menge."),
        ("de", "Es sind dreiundzwanzig Tests.", "Es sind 23 Tests."),
        ("fr", "Euh, nous nous voyons dans vingt-cinq jours.", "Nous nous voyons dans 25 jours."),
    ],
)
def test_cleanup_goes_by_language(terminal, language, said, wanted):
    terminal.configure(f'stt.language = "{language}"\ntext.drop_fillers = true')
    assert terminal.hear(said) == [act.Text(wanted)]


@pytest.mark.parametrize(
    ("said", "wanted"),
    [
        ("Increase the grace period to ten days.", "Increase the grace period to ten days."),
        ("Is it ready? Question mark.", "Is it ready?"),
        ("Add a comma here period then stop period", "Add a comma here. Then stop."),
    ],
)
def test_spoken_punctuation(terminal, said, wanted):
    terminal.configure("text.spoken_punctuation = true")
    assert terminal.hear(said) == [act.Text(wanted)]


def test_a_line_break_in_a_dictation_is_one_space_where_none_is_safe(terminal):
    terminal.hear("First. New paragraph. Second. New line. Third.")
    assert (terminal.text, terminal.told) == ("First. Second. Third.", [Fault.NO_LINE_BREAK])


def test_only_the_opt_in_makes_a_closing_press_enter_submit(terminal):
    terminal.hear("Run the tests, press enter.")
    assert (terminal.text, terminal.submitted) == ("Run the tests, press enter.", [])
    assert typed("Um, press enter.") == "<ENTER>"
    assert terminal.hear("Oh press enter.") == [act.Stroke("enter")]


def test_commands_in_one_hold_cannot_confirm_their_own_enter(terminal):
    terminal.hear("shell rm dash rf build", "Press enter, confirm.")
    assert terminal.submitted == []
    assert terminal.hear("Press end and press enter, then press tab.")[-1:] != [act.Stroke("tab")]
    assert terminal.submitted == [] and terminal.interpreter.waiting


TRIGGERS = """
dot dash slash underscore colon at sign hash point oh one twenty hundred million dollars a I A py
env no wait sorry mean um the to new line snake case open close paren quote star tilde capital shell
localhost equals dunder fix v 3 x- -- .. main.py correct git head
"""


@settings(max_examples=1500)
@given(
    st.lists(
        st.tuples(st.sampled_from(TRIGGERS.split()), st.sampled_from(["", "", "", ",", "."])),
        max_size=9,
    ),
    st.sampled_from(["agent", "shell"]),
)
def test_no_run_of_trigger_words_crashes_presses_a_key_or_touches_its_neighbours(said, target):
    middle = " ".join(word + mark for word, mark in said)
    assert "<" not in typed(middle, target).replace("<NL>", "")
    written = typed(f"Keep this! Why is it so? {middle} Done! Keep that too.")
    assert written.startswith("Keep this! Why is it so?") and written.endswith("Keep that too.")
