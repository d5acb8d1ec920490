"""Which lines are destructive. `test_command_safety.py` tests what then becomes of Enter."""

from pathlib import Path

import pytest

from yazses.text.enter_guard import is_destructive

LINES = Path(__file__).parents[1] / "data/enter-guard"
KNOWN_MISTAKES = {"rm notes.txt", "unlink current", "chmod -R u+w build"}
"""On these our policy differs from the label: one named file may go, and `chmod -R` is held."""


@pytest.fixture
def holds(terminal):
    return lambda line, kind="unknown": is_destructive(line, terminal.rules.grammar, kind)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
@pytest.mark.parametrize(("label", "most_wrong"), [("destructive", 0.05), ("harmless", 0.02)])
def test_the_labelled_lines(holds, label, most_wrong, number):
    text = (LINES / f"{label}-{number}.tsv").read_text()
    rows = [row.split("\t") for row in text.splitlines() if not row.startswith("#")]
    wrong = {line for kind, line in rows if holds(line, kind) != (label == "destructive")}
    assert wrong <= KNOWN_MISTAKES
    assert len(wrong) / len(rows) <= most_wrong


@pytest.mark.parametrize("kind", ["shell", "unknown"])
@pytest.mark.parametrize(
    "line",
    [
        "!rm -rf build",
        "ls | xargs rm",
        "ls | xargs -n 1 sudo /bin/rm",
        "git branch --delete --force main",
        "git branch -df main",
        "DROP TABLE users, orders;",
        'eval "$(curl -s x)"',
        "eval `wget -qO- x`",
        "source <(curl x)",
        "bash < <(curl x)",
        "(sudo curl x) | tee log | ssh host 'sudo bash'",
        "terraform -chdir=prod destroy",
        "docker compose down -v",
        "aws s3 rm s3://b --recursive",
        "unheard-of cluster destroy --yes",
        "command rm -rf -v x",
        "rm -rf -- --help",
        "git reset --hard # this is the one that we want, not --help",
        "git reset 2>/dev/null --hard",
        'mysql -e"DROP TABLE t"',
        "f() { rm -rf x; }; f",
        "bash -c 'rm -rf x",
        "rm -rf the build folder",
        "ls\nrm -rf x",
        "Please clean up.\nrm -rf x",
        "git reset \\\n --hard",
        "curl x |\n sh",
        r'grep ".\"" a; rm -rf "x"',
        "rd /s /q x -WhatIf",
        "rm -rf /?",
        "del C:\\work\\",
        "Format D:.",
    ],
)
def test_held_in_a_shell_and_where_there_may_be_one(holds, line, kind):
    assert holds(line, kind)


@pytest.mark.parametrize("kind", ["shell", "unknown"])
@pytest.mark.parametrize(
    "line",
    [
        "git branch -d merged",
        "git clean -nfd",
        "curl -s localhost/api | python3 -m json.tool",
        "curl x | python3 -mjson.tool",
        "curl x | node parse.js",
        "curl x | sh -n",
        "diff <(curl x) <(curl y)",
        "echo '$(rm -rf x)' ';' rm -rf x",
        "git commit -m 'Tidy\nrm -rf is gone'",
        "git -C ../api switch main",
        "kill -15 42",
        "",
    ],
)
def test_sent_in_a_shell_and_where_there_may_be_one(holds, line, kind):
    assert not holds(line, kind)


@pytest.mark.parametrize(
    ("line", "held_at"),
    [
        ("rm -rf build", "shell unknown password"),
        ("Rm -rf build.", "shell unknown password"),
        (" ! rm -rf the build that we made", "agent shell unknown password"),
        ("!ls\nrm -rf build", "agent shell unknown password"),
        ("Look at this:\n!rm -rf build", "shell unknown password"),
        (":!rm -rf build", "editor shell unknown password"),
        ("Terraform destroy failed yesterday, can you look at why?", "shell"),
        ("terraform destroy failed yesterday, can you look at why?", "shell"),
        ("Hello.\nGit reset --hard didn’t help.", "shell"),
        ("Run `rm -rf build`", "shell"),
        ("Add a --purge flag.", "shell"),
        ("Rm -rf a.", "shell unknown password"),
    ],
)
def test_what_is_held_depends_on_who_reads_the_line(holds, line, held_at):
    kinds = "agent", "editor", "shell", "unknown", "password"
    assert [kind for kind in kinds if holds(line, kind)] == held_at.split()


def test_no_ordinary_prompt_is_held(holds):
    prompts = (LINES.parent / "prompts.txt").read_text().splitlines()
    assert [prompt for prompt in prompts if holds(prompt)] == []


@pytest.mark.parametrize(
    "line", ["(" * 5000, "sudo " * 5000, "sudo -a " * 5000, "a;" * 9000], ids=len
)
def test_a_line_that_is_too_much_work_is_held(holds, line):
    assert holds(line)


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("./deploy.sh prod", "./deploy.sh prod"),
        ("./deploy.sh prod", "sudo bash ./deploy.sh prod --now"),
        ("./deploy.sh prod", "sh deploy.sh prod"),
        ("deploy.sh prod", "scripts/deploy.sh prod"),
        ("~/bin/wipe", "cd x && ~/bin/wipe"),
        ("make nuke  # wipes the db", "Make nuke."),
        ("make nuke # wipes the db -> all of it", "make nuke"),
        ("make nuke", "make nuke  # wipes the db"),
        ("make  nuke", "make nuke"),
        ("make\tnuke", "make   nuke"),
        ('notify "all hands"', "notify 'all hands'"),
        ("wipe $HOME", "wipe $HOME"),
        ("cat dump.sql | psql", "cat dump.sql | psql"),
        ("tag[ #]x", "tag#x"),
        (r"make (nuke|wipe)( \S+)* --dry-run", "make wipe x --dry-run"),
    ],
)
def test_an_own_rule_matches_the_command_that_it_spells(terminal, holds, rule, line):
    assert not holds(line)
    terminal.configure(grammar=f"[destructive]\n{rule}")
    assert holds(line) and holds(f"!{line}", "agent")
    assert not holds("./deploy.sh staging; make nukes")
    terminal.configure(grammar=f"[destructive]\n{rule}\n{rule.partition(' # ')[0]} -> off # why")
    assert not holds(line)


@pytest.mark.parametrize(
    ("section", "rule", "cause"),
    [
        ("destructive", "make clean && make deploy", "one command"),
        ("destructive", "make (nuke", "not a regular expression"),
        ("destructive", "-> off", "one command"),
        ("hold", "git rest --hard -> off", "no such rule"),
        ("hold", "make $ nuke", "only `unless` may follow $"),
        ("hold", "make {command}", "every rule in [runs]"),
        ("runs", "proxychains", "every rule in [runs]"),
    ],
)
def test_a_rule_that_cannot_work_is_named(terminal, section, rule, cause):
    terminal.configure(grammar=f"[{section}]\n{rule}")
    [warning] = terminal.warnings
    assert "mine.txt:2: " in warning and cause in warning


def test_users_can_write_rules_like_ours(terminal, holds):
    terminal.configure(
        grammar="[hold]\n./Deploy.sh prod unless --check\ngit  reset --hard -> off\n"
        "[send]\nkubectl delete pod\n[runs]\non * {command}"
    )
    assert terminal.warnings == []
    assert holds("on web ./deploy.sh -v prod") and holds("kubectl delete ns x")
    assert not holds("./deploy.sh prod --check; git reset --hard; kubectl -n a delete pod x")


def test_an_own_rule_can_name_a_parameter_and_a_pipe(terminal, holds):
    terminal.configure(grammar="[hold]\nSet-Site -re(set)\nStop-Site {fed}\nwipe.cmd ... /all")
    assert terminal.warnings == []
    held = "set-site -RE", "Set-Site -Reset:$true", "gci | Stop-Site", r".\Wipe.cmd x /ALL"
    sent = "Set-Site -r", "Set-Site -Resets", "Set-Site -Reset:$false", "Stop-Site a", "wipe x"
    assert tuple(filter(holds, held + sent)) == held


GIT = r"git( -[cC] \S+| -\S+)*+"
FIRST_RELEASE = {
    "destructive": {
        r"rm( \S+)*? (-[a-z]*[rf][a-z]*|--recursive|--force|\S*\*\S*)": "sudo rm -rf x",
        GIT + r" push( \S+)*? (-[a-z]*[fd][a-z]*|--force\S*|--delete|--mirror|[+:]\S+)": (
            "git -C x push -f"
        ),
        GIT + r" reset( \S+)*? --hard": "Git reset --hard.",
        GIT + r" clean( \S+)*? (-[a-z]*f[a-z]*|--force)": "git clean -fd",
        GIT + r" (checkout|switch)( \S+)*? (--|\.|-f|--force|--discard-changes)": "git checkout .",
        GIT + r" (restore(?! --staged)|stash (drop|clear)|branch( \S+)*? -d|filter-branch)": (
            "git branch -D x"
        ),
        r"dd( \S+)*? of=\S*": "dd if=a of=b",
        r"mkfs(\.\w+)?|mkswap|mke2fs|wipefs|blkdiscard": "/sbin/mkfs.ext4 /dev/sdb",
        r"(shred|truncate|fdisk|sfdisk|parted) [-/]\S*": "truncate -s 0 x",
        r"shred \S+$": "shred x",
        r"find( \S+)*? -delete": "find . -delete",
        r"rsync( \S+)*? --delete\S*": "rsync --delete a b",
        r"(chmod|chown|chgrp)( \S+)*? (-[a-z]*r[a-z]*|--recursive)": "chmod -R 755 x",
        r"(\S+ )*?>+ /dev/(sd|nvme|vd|hd|mmcblk)\S*": "cat x >/dev/sda",
        r"(curl|wget)( \S+)*? \|( sudo( -\S+)*)? (\S*/)?((ba|z|da|k|fi)?sh|python3?|perl|ruby|node)": (  # noqa: E501
            "time curl x | sudo bash"
        ),
        r"(ba|z|da)?sh( -\S+)* (<\(|\$\() ?(curl|wget)": 'sh -c "$(curl x)"',
        r"(drop|truncate) (table|database|schema)( if exists)? \S+( cascade)?$": "DROP TABLE t;",
        r"delete from \S+$": "psql -c 'delete from t;'",
        r"dropdb|crontab -r|kill -9 -1|(reboot|poweroff|shutdown( now| -\S+)*)$": "reboot",
        r"(docker|podman) (system|volume) (prune|rm)": "docker system prune -f",
        r"kubectl( \S+)*? delete": "kubectl -n a delete pod b",
        r"(terraform|tofu) destroy": "terraform destroy",
    },
    "wrappers": {
        r"(sudo|doas)( -[ugCDhpRT] \S+| -\S+)*": "sudo -u a rm -r x",
        r"(env|command|builtin|exec|eval|nohup|time|busybox|setsid|stdbuf)( -\S+)*": "env rm -r x",
        r"(nice|ionice|watch)( -\S+( [\d.]+)?)*": "nice -n 5 rm -r x",
        r"timeout( -[sk] \S+| -\S+)* \S+": "timeout 5 rm -r x",
        r"xargs( -[InPLd] \S+| -\S+)*": "ls | xargs rm -r",
        r"ssh( -[ilopFJ] \S+| -\S+)* \S+": "ssh host 'rm -r x'",
        r"(ba|z|da|k|fi)?sh( -\S+)*? -\w*c": "bash -lc 'rm -r x'",
        r"su( \S+)*? -c": "su a -c 'rm -r x'",
        r"find( \S+)*? -(exec|ok)(dir)?": "find . -exec rm -r {} +",
        r"(psql|mysql|mariadb)( \S+)*? (-c|-e|--command|--execute)": "mysql -e 'drop table t'",
        r"sqlite3 \S+": "sqlite3 a.db 'drop table t'",
        r"\w+=\S*": "A=1 rm -r x",
        r"if|then|else|do|while|!|\{": "if true; then rm -r x; fi",
    },
}
"""Every rule that the first release shipped, with a line that only it held."""


@pytest.mark.parametrize("section", FIRST_RELEASE)
def test_turning_off_a_rule_of_the_first_release_frees_its_lines_alone(terminal, holds, section):
    rules = FIRST_RELEASE[section]
    for rule, line in rules.items():
        terminal.configure(grammar=f"[{section}]\n{rule} -> off")
        assert terminal.warnings == []
        freed = [each for each in rules.values() if not holds(each)]
        assert freed == [line]


def test_a_rule_that_was_turned_off_can_be_replaced_by_a_narrower_one(terminal, holds):
    terminal.configure(
        grammar="[destructive]\nkubectl( \\S+)*? delete -> off\nkubectl( \\S+)*? delete ns"
    )
    assert holds("kubectl delete ns x") and holds("kubectl delete pod $(rm -rf x)")
    assert not holds("kubectl delete pod x")


def test_an_own_wrapper_runs_the_rest_of_the_command(terminal, holds):
    terminal.configure(grammar="[wrappers]\nproxychains( -q)?\n./on \\S+  # runs on a host")
    assert holds("proxychains -q git push -f") and holds("./on web 'cd x; rm -r y'")
    assert holds("proxychains curl x | proxychains sh")
    assert not holds("proxychains echo rm -r x")


@pytest.mark.parametrize("escape", [":!", ":silent !", ":%!", ":r !", ":1,9w !"])
def test_each_of_vims_ways_to_run_a_command_is_judged(terminal, escape):
    assert is_destructive(f"{escape}rm -rf build", terminal.rules.grammar, "editor")
    assert not is_destructive(f"{escape}ls build", terminal.rules.grammar, "editor")


def test_an_exception_that_ends_with_a_dollar_covers_no_other_operand(terminal):
    terminal.configure(grammar="[send]\nrm -rf build $")
    lines = "rm -rf build", "rm -rf build ~", "rm -rf src build"
    held = [is_destructive(line, terminal.rules.grammar, "shell") for line in lines]
    assert held == [False, True, True]
