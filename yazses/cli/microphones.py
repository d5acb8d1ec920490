"""List the microphones."""

import json
from collections import Counter

from yazses.cli.verbs import Arguments, Verbs, add_verb, say, settings, warn
from yazses.faults import Fault, YazsesError


def register(verbs: Verbs) -> None:
    parser = add_verb(verbs, "microphones", list_microphones, "yazses microphones")
    parser.add_argument("--json", action="store_true", help="print JSON")


def list_microphones(arguments: Arguments) -> None:
    """List the microphones by the names that `audio.device` takes. A star marks the chosen one."""
    from yazses.desktop.microphone import Microphone, microphones

    if not (found := microphones()):
        raise YazsesError(Fault.NO_MICROPHONE)
    try:
        chosen = Microphone(settings().audio.device).check().id
    except YazsesError as error:
        chosen = ""
        warn(f"audio.device: {error.detail}")
    if arguments.json:
        rows = [{"name": each.label, "id": each.id, "chosen": each.id == chosen} for each in found]
        print(json.dumps(rows, ensure_ascii=False))
        return
    namesakes = Counter(each.label for each in found)
    for each in found:
        star = "*" if each.id == chosen else " "
        print(star, each.id if namesakes[each.label] > 1 else each.label)
    say('To choose one: yazses config set audio.device "NAME"')
