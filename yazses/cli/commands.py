"""Voice commands: list them, try them without a microphone, and send to a desktop agent."""

import json
from pathlib import Path

from yazses import actions as act
from yazses import system, wire
from yazses.cli.verbs import Arguments, Verbs, add_verb, say, settings, text_or_stdin, warn
from yazses.client import Client
from yazses.faults import Fault, YazsesError
from yazses.text import sendto

KINDS = ("agent", "shell", "editor")


def register(verbs: Verbs) -> None:
    add_verb(verbs, "commands", commands, "yazses commands | grep case")

    example = 'yazses interpret "shell git status" "press enter"'
    parser = add_verb(verbs, "interpret", interpret, example)
    parser.add_argument("dictations", nargs="+", metavar="WORDS", help="one dictation each")
    parser.add_argument("--target", choices=("terminal", "gui", *KINDS), default="terminal")
    parser.add_argument("--application", metavar="CLASS", help="use this application's settings")
    parser.add_argument("--project", type=Path, metavar="DIR", help="use this folder's names")

    parser = add_verb(verbs, "send-to", send_to, 'yazses send-to codex "Fix the failing test."')
    parser.add_argument("target", choices=sendto.TARGETS, type=str.lower)
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: the last dictation")


def commands(arguments: Arguments) -> None:
    """List every phrase in force."""
    from yazses.config.rules import load_rules

    chosen = settings()
    grammar = load_rules(chosen, warn).grammar
    if not chosen.commands.enabled:
        say("Commands are off: see `commands.enabled`.")
        return
    for pattern in grammar.phrases():
        if pattern.meaning.verb != "send" or chosen.sendto.enabled:
            print(pattern.written)
    for section in ("modifiers", "keys", "repeats", "letters", "symbols"):
        print(f"\n{section}:", ", ".join(" ".join(words) for words in grammar.tables[section]))


def interpret(arguments: Arguments) -> None:
    """Print what each dictation would do, as a JSON array. Types nothing, and needs no daemon."""
    from yazses.config.indexer import index
    from yazses.config.rules import load_rules, profile_of
    from yazses.text.interpreter import Interpreter
    from yazses.text.names import Names
    from yazses.text.situation import Mode, Situation

    chosen = settings()
    rules = load_rules(chosen, warn)
    profile = act.GUI if arguments.target == "gui" else act.Profile()
    target, fitting = act.Target(0), None
    if arguments.target in KINDS:
        target = act.Target(0, terminal="any", program=act.Program(kind=arguments.target))
        profile = fitting = act.Profile(newline="paste")
    if arguments.application:
        profile = profile_of(arguments.application.lower(), chosen, rules.grammar, fitting)
    mode = Mode.EITHER if chosen.commands.enabled else Mode.TEXT_ONLY
    if arguments.project and not arguments.project.is_dir():
        raise YazsesError(Fault.NO_SUCH_FOLDER, f"{arguments.project}:")
    names = Names(index(arguments.project.resolve())) if arguments.project else Names()
    situation = Situation(rules, target, profile, 0, mode, True, chosen.stt.language, names)
    interpreter = Interpreter()
    for dictation in arguments.dictations:
        actions = interpreter.hear(dictation, situation)
        joined = _with_line_feeds(actions) if arguments.target in KINDS else actions
        shown = [*filter(None, map(_shown, joined))]
        print(json.dumps(shown, ensure_ascii=False))
        for each in actions:
            if isinstance(each, act.Tell):
                say(each.fault.value)


def send_to(arguments: Arguments) -> None:
    """Pre-fill a desktop agent's prompt. Nothing is submitted."""
    if not settings().sendto.enabled:
        raise YazsesError(Fault.SEND_TO_IS_OFF)
    if arguments.text is None:
        text = Client().last().text
    else:
        text = text_or_stdin(arguments.text, wire.MAX_INJECTED_CHARACTERS)
    system.links.open_link(sendto.link(arguments.target, text))


def _with_line_feeds(actions: list[act.Action]) -> list[act.Action]:
    """Show text and the line breaks in it as one text."""
    joined: list[act.Action] = []
    for action in (act.Text("\n") if each == act.LineBreak() else each for each in actions):
        if isinstance(action, act.Text) and joined and isinstance(last := joined[-1], act.Text):
            joined[-1] = act.Text(last.text + action.text)
        else:
            joined.append(action)
    return joined


def _shown(action: act.Action) -> dict[str, str | int] | None:
    match action:
        case act.Text(text):
            return {"text": text}
        case act.Stroke():
            return {"key": str(action)}
        case act.LineBreak():
            return {"key": "pasted_line_feed"}
        case act.Erase(graphemes):
            return {"erase": graphemes}
        case act.Held(line):
            return {"held": line}
        case act.Open(url):
            return {"open": url}
        case act.Remember(entry):
            return {"remember": entry}
    return None
