"""Shell completion, made from the parser so that it knows every verb."""

from yazses.cli.verbs import Arguments, Verbs, add_verb


def register(verbs: Verbs) -> None:
    example = "yazses completion fish > ~/.config/fish/completions/yazses.fish"
    parser = add_verb(verbs, "completion", completion, example)
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def completion(arguments: Arguments) -> None:
    """Print a completion script for a shell."""
    import shtab

    print(shtab.complete(arguments.parser, arguments.shell))
