"""The voice, and the MCP bridge."""

from yazses import wire
from yazses.cli.verbs import Arguments, Verbs, add_verb, positive, say, settings, text_or_stdin
from yazses.client import Client
from yazses.faults import Fault, YazsesError


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "say", speak, 'make && yazses say "The build is done."')
    parser.add_argument("text", metavar="TEXT", help="- reads stdin")

    parser = add_verb(verbs, "ask", ask, 'yazses ask "Shall I deploy?"')
    parser.add_argument("text", metavar="TEXT", help="- reads stdin")
    parser.add_argument(
        "--timeout", type=positive, default=wire.DEFAULT_ANSWER_S, metavar="SECONDS"
    )

    add_verb(verbs, "mcp-server", mcp_server, "claude mcp add -s user yazses -- yazses mcp-server")


def speak(arguments: Arguments) -> None:
    """Read text aloud."""
    text = text_or_stdin(arguments.text, wire.MAX_SPOKEN_CHARACTERS)
    try:
        Client().say(text)
    except YazsesError as error:
        if error.fault is not Fault.NOT_RUNNING:
            raise
        from yazses.agents.speakable import speakable
        from yazses.agents.voice import Voice
        from yazses.desktop import speaker

        speaker.play(Voice(settings().tts).speak(speakable(text)))


def ask(arguments: Arguments) -> int:
    """Ask aloud, and print the spoken answer. Exits with 1 if there is none."""
    answer = Client().ask(
        text_or_stdin(arguments.text, wire.MAX_QUESTION_CHARACTERS), arguments.timeout
    )
    if answer.outcome != "answered":
        say("The question was declined." if answer.outcome == "declined" else "No answer.")
        return 1
    print(answer.text)
    return 0


def mcp_server(arguments: Arguments) -> None:
    """Serve MCP on stdin and stdout, as `yazses-mcp` does."""
    from importlib import import_module

    import_module("yazses.bridge.stdio").main()  # Its source is in bridge/, where mypy sees it.
