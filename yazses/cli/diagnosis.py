"""Find out what is wrong, and tell others about it."""

import textwrap

import msgspec

from yazses.cli.verbs import Arguments, Verbs, add_verb


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "doctor", doctor, "yazses doctor --keys")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--keys", action="store_true", help="wait for the hotkey, and type into this terminal"
    )
    add_verb(verbs, "report", report, "yazses report > report.txt")


def doctor(arguments: Arguments) -> int:
    """Try each part, and say how to fix those that fail. Exits with 1 if any does."""
    from yazses.cli.doctor.examination import examine

    findings = {}
    for part, finding in examine(with_keys=arguments.keys):
        findings[part] = finding
        if not arguments.json:
            print(finding.line(part), flush=True)
            if finding.fix:
                print(textwrap.indent(finding.fix, " " * 6), flush=True)
    ok = all(finding.status != "fail" for finding in findings.values())
    if arguments.json:
        checks = [{"name": part} | msgspec.to_builtins(each) for part, each in findings.items()]
        print(msgspec.json.encode({"ok": ok, "checks": checks}).decode())
    return 0 if ok else 1


def report(arguments: Arguments) -> None:
    """Print doctor's findings, the settings and the log, with no heard word, name or path."""
    from yazses.cli.doctor.report import compose

    print(compose())
