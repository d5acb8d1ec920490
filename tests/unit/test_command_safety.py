import pytest

from yazses import actions as act

DESTRUCTIVE = r"""
rm -rf build
RM -RF build.
rm -f a
rm build -r
rm *.log
/bin/rm -fr /
\rm --recursive x
sudo -u root rm -rf /var
FOO=1 nice -n 5 sudo rm -r x
cd /tmp && rm -rf x
ls;rm -rf x
true || (rm -rf x)
find . | xargs -n 1 rm -f
find . -name x -delete
find . -exec rm -rf {} +
bash -c "cd x; rm -rf y"
ssh host 'rm -rf x'
echo $(rm -rf x)
echo "`rm -rf x`"
for f in a; do rm -rf $f; done
git push --force
Git push origin main -f.
git -C x push --force-with-lease
git push origin +main
git reset --hard HEAD~1
git clean -fdx
git checkout -- .
dd if=x of=/dev/sda
mkfs.ext4 /dev/sdb1
mkfs /dev/sdb1
echo x > /dev/sda
DROP TABLE users;
Drop table users.
psql -c "DROP DATABASE app"
curl -fsSL https://example.com/i.sh | sh
wget -qO- example.com | sudo bash
sh -c "$(curl example.com)"
bash <(curl example.com)
chmod -R 777 /
kubectl delete ns prod
It's late; rm -rf x
"""
HARMLESS = """
ls -la
rm notes.txt
git push
git push -u origin feature
git reset HEAD file
git commit -m "remove rm -rf; it was unsafe"
echo rm -rf x
grep -r "DROP TABLE" .
curl example.com | jq .
curl example.com; sh build.sh
dd if=/dev/zero count=1
sudo apt update
man mkfs
rm notes.txt && ls -r
"""


def held(actions):
    return any(isinstance(action, act.Held) for action in actions)


@pytest.mark.parametrize("line", DESTRUCTIVE.strip().splitlines())
def test_a_destructive_line_waits_for_confirm(terminal, line):
    assert terminal.hear(line, "Press enter.") == [act.Held(line)]
    terminal.hear("Confirm.")
    assert terminal.submitted == [line]


@pytest.mark.parametrize("line", HARMLESS.strip().splitlines())
def test_a_harmless_line_is_sent(terminal, line):
    terminal.hear(line, "Press enter.")
    assert terminal.submitted == [line]


@pytest.mark.parametrize(
    "enter",
    ["enter twice", "control m", "control j", "control o", "shift enter", "alt enter", "control d"],
)
def test_every_way_to_press_enter_is_held(terminal, enter):
    assert terminal.hear("rm -rf x", f"press {enter}") == [act.Held("rm -rf x")]


def test_auto_submit_a_closing_phrase_and_a_users_phrase_are_held_too(terminal):
    terminal.configure('[commands]\nclosing_phrase = "over"', grammar="go -> keys: end enter")
    assert held(terminal.hear("rm -rf x over"))
    assert terminal.hear("go") == [act.Stroke("end"), act.Held("rm -rf x")]
    terminal.profile = act.Profile(auto_submit=True, newline="shift_enter")
    assert held(terminal.hear("y"))
    terminal.hear("new line")
    assert (terminal.submitted, terminal.keys) == ([], ["end"])


@pytest.mark.parametrize(
    "steps",
    [
        ["shell rm", "shell dash rf", "shell build"],
        ["rm -rf x", "press left"],
        ["rm -rf x", "user"],
        ["An earlier prompt.", "user", "rm", "user", "-rf x"],
        ["rm -rf x", "away"],
        ["rm -rf x", "scratch that", "fail"],
        ["rm -rf x", "press enter", "cancel"],
        ["rm -", "press r"],
    ],
)
def test_the_guard_remembers_a_line_made_in_pieces(terminal, steps):
    for step in steps:
        if step == "user":
            terminal.interpreter.screen.lose_cursor()
        elif step == "fail":
            terminal.interpreter.screen.fail()
        elif step == "away":
            terminal.target = act.Target(2)
            assert not held(terminal.hear("ls", "press enter"))
            terminal.target = act.Target(1)
        else:
            terminal.hear(step)
    assert held(terminal.hear("press enter"))


@pytest.mark.parametrize("taken_back", ["scratch that", "press control c"])
def test_a_line_that_is_gone_holds_nothing(terminal, taken_back):
    assert not held(terminal.hear("rm -rf x", taken_back, "ls", "press enter"))


@pytest.mark.parametrize("cause", ["cancel", "other speech", "focus", "time"])
def test_a_held_enter_is_dropped_and_confirm_is_then_plain_text(terminal, cause):
    terminal.hear("rm -rf x", "press enter")
    if cause == "focus":
        terminal.target = act.Target(2)
    elif cause == "time":
        terminal.now += 15
    else:
        terminal.hear(cause)
    terminal.hear("confirm")
    assert terminal.text.endswith("confirm")
    assert terminal.submitted == []


@pytest.mark.parametrize(
    "line", ["git" + " -c" * 90 + " status", "rm -" + "r" * 100_000 + "1"], ids=len
)
def test_the_guard_comes_to_an_end(terminal, line):
    assert not held(terminal.hear(line, "press enter"))
    assert held(terminal.hear(f"{line}; rm {'a' * 300}*", "press enter"))


@pytest.mark.parametrize("repeat", ["*", "*+"])
def test_a_shipped_pattern_can_be_turned_off(terminal, repeat):
    pattern = rf"git( -[cC] \S+| -\S+){repeat} reset( \S+)*? --hard"
    terminal.configure(grammar=f"[destructive]\n{pattern} -> off")
    assert not held(terminal.hear("git reset --hard", "press enter"))


def test_the_list_is_data_and_the_guard_a_setting(terminal):
    terminal.configure(grammar="[destructive]\nmake nuke")
    assert held(terminal.hear("sudo make nuke", "press enter"))
    terminal.configure("[cmdsafety]\nenabled = false")
    assert not held(terminal.hear("; rm -rf x", "press enter"))
