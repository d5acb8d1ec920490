"""Write speech as a shell line, and tell such a line from a sentence."""

import re
from functools import partial

from yazses.text.names import Names
from yazses.text.vocabulary import consonants
from yazses.text.words import longest, plain
from yazses.text.writing import addresses, letters, numbers
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Edit, Token, Tokens, squeezed, token_of

LONGEST_PROGRAM = 4
_QUOTES = ("quote", "quotes", "unquote")
_BEFORE_A_PROGRAM = ("|", "&&", ";", "sudo", "xargs", "watch", "time", "which", "man")
_SIGNS_OF_CODE = re.compile(r"(^|\s)--?[a-zA-Z]|\w[/=]\w|[|~*]")


def is_sentence(tables: Tables, text: str, *, was_asked: bool = False) -> bool:
    """`was_asked` is whether "shell" came first, which may also be the sentence's subject."""
    said = plain(re.split(r'(?i)\bquote\b|"', text)[0])
    symbols = tables.grammar.tables["symbols"]
    small = sum((word,) in tables.grammar.tables["prose"] for word in said[1:] if len(word) > 1)
    spoken = sum(bool(longest(symbols, said[at:])) for at in range(len(said)))
    spoken += len(_SIGNS_OF_CODE.findall(text))
    if any("".join(said[:end]) in tables.programs for end in range(1, LONGEST_PROGRAM + 1)):
        return not spoken and small >= 2 - was_asked * (said[0] in _NOUNS) and said[0] != "echo"
    small += any((word,) in tables.grammar.tables["prose"] for word in said[:1] if len(said) > 1)
    is_about_shells = was_asked and ("shell", *said[:1]) in tables.plain
    return is_about_shells or small > spoken or text.endswith("?")


_NOUNS = ("history", "test", "time", "alias", "export", "source", "command", "script", "make")


def shell_line(tables: Tables, tokens: Tokens, names: Names) -> str:
    """What is inside quotes stays as it was said, unless it is a pattern."""
    line, is_quoted = "", False
    for part in _split_at_quotes(Tokens(each for token in tokens for each in _parted(tables, token))):
        if not is_quoted:
            text = _composed(tables, part, names, starts_command=not line)
            line += text if not line or not text else f" {text}"
        else:
            line += " " * (not line.endswith("=")) + f'"{_quoted(tables, part, names)}"'
        is_quoted = not is_quoted
    return line.strip()


def _parted(tables: Tables, token: Token) -> list[Token]:
    """The engine writes "rm dash rf" as `rm-rf`, and "commit dash dash amend" as `commit--amend`."""
    program, _, flags = token.key.partition("-")
    if not token.key:
        return [token]
    text = re.sub(r"(?<=\w)--(?=\w)", " --", token.text)
    if program in tables.programs and 0 < len(flags) <= 3 and squeezed(token.key) not in tables.programs:
        text = f"{program} -{flags}"
    elif re.fullmatch(r"(?i)([a-z][-.])+[a-z]", text):
        text = re.sub("[-.]", "", text)
    elif "dash" in token.key.split("-"):
        text = text.replace("-", " ")
    parts = [token_of(word, token.last) for word in text.split()]
    opening = [Token("quote", "quote")] * ('"' in token.before or "“" in token.before)
    closing = [Token("quote", "quote")] * ('"' in token.after or "”" in token.after)
    parts[0].before = re.sub('["“]', "", token.before)
    parts[-1].after = re.sub('["”]', "", token.after)
    return opening + parts + closing


def _split_at_quotes(tokens: Tokens) -> list[Tokens]:
    parts = [Tokens()]
    for token in tokens:
        if token.key not in _QUOTES:
            parts[-1].append(token)
            continue
        if parts[-1].get(len(parts[-1]) - 1).key in ("open", "close", "end", "double"):
            parts[-1].pop()
        parts.append(Tokens())
    return parts


def _quoted(tables: Tables, tokens: Tokens, names: Names) -> str:
    if any(token.key in ("star", "asterisk", "dot") or "*" in token.key for token in tokens):
        return _composed(tables, tokens, names, starts_command=False)
    if tokens:
        tokens[-1].after = tokens[-1].after.rstrip(".,")
    for token in tokens:
        is_shouted = sum(each.text.istitle() for each in tokens) > 1 or token is tokens[0]
        token.text = token.key if is_shouted and token.text.istitle() and token.key != "i" else token.text
    return re.sub(r",? colon\b,?", ":", tokens.written())


def _composed(tables: Tables, tokens: Tokens, names: Names, *, starts_command: bool) -> str:
    for token in tokens:
        token.after = token.after.strip(".,!?")
    tokens.rewrite(partial(letters.spelled, tables, any_case=True))
    tokens.rewrite(partial(letters.flag, tables, in_shell=True))
    tokens.rewrite(partial(numbers.number, tables, always=True))
    tokens.rewrite(partial(_program, tables, starts_command=starts_command))
    tokens.rewrite(partial(addresses.underscored, names=names), ("underscore",))
    tokens.rewrite(partial(_operand, tables, names=names))
    tokens.rewrite(partial(_login, tables), ("at",))
    return _joined(tables, tokens)


def _program(tables: Tables, tokens: Tokens, at: int, *, starts_command: bool) -> Edit | None:
    """A program and its subcommand are known words, so a near miss in their vowels is mended."""
    previous = tokens.get(at - 1)
    symbol = tables.grammar.tables["symbols"].get((previous.key,), previous.key).strip()
    runs = [*tokens.runs(at, LONGEST_PROGRAM)][::-1]
    if (starts_command and not at) or symbol in _BEFORE_A_PROGRAM or previous.key == "and":
        known = ((stop, tables.programs.get(together)) for stop, together in runs)
        stop, program = next((each for each in known if each[1]), (0, None))
        return tokens.merged(at, stop, program) if program and "." not in tokens[at].key else None
    choices = tables.subcommands.get(squeezed(previous.key), ()) if previous.is_code else ()
    for same in (squeezed, consonants):
        for stop, together in runs if choices and tokens[at].key.isalpha() else ():
            if found := [each for each in choices if same(each) == same(together)]:
                return tokens.merged(at, stop, found[0]) if len(found) == 1 else None
    return None


def _operand(tables: Tables, tokens: Tokens, at: int, names: Names) -> Edit | None:
    """Find a file of the repository or a well-known name. Its dots may have been said."""
    if tokens[at].is_code and not tokens[at].key[0].isalpha() or tokens[at].key in tables.programs and tokens[at].is_code:
        return None
    together, found = "", None
    for stop, token in enumerate(tokens[at : at + 6], at + 1):
        if token.key[:1] in ("", "-") or "/" in token.key:
            break
        if token.key == "dot":
            continue
        together += squeezed(tables.extensions.get(token.key, "").partition(".")[2] or token.key)
        has_dot = "dot" in tokens.keys(at, stop) or "." in "".join(tokens.keys(at, stop))
        term = tables.terms.get(together, "")
        known = names.file(together) or (term if "." in term or not term[1:].islower() and stop == at + 1 and term.endswith("file") else term.lower())
        if known and " " not in known and (("." in known) == has_dot or known[0] == "." and stop > at + 1):
            is_hidden_rightly = (known[0] == ".") >= (tokens[at].key == "dot")
            found = tokens.merged(at, stop, known) if is_hidden_rightly else found
    if found:
        return found
    parts = tokens[at].key.split("/")
    short = tables.folders.get(parts[0], "").lstrip("/")
    is_folder = len(parts) > 1 or tokens.key_after(at) == "slash" or names.file(short)
    if short and is_folder and not tokens[at].is_code and not names.file(parts[0]):
        return tokens.merged(at, at + 1, "/".join([short, *parts[1:]]))
    if tokens.key_before(at) == "dot" and (ending := tables.extensions.get(parts[0], ""))[:1] == ".":
        return tokens.merged(at, at + 1, ending[1:])
    return None


def _login(tables: Tables, tokens: Tokens, at: int) -> Edit | None:
    """`ssh deploy at example dot com`, and `npm install react at latest`."""
    host = tokens.key_after(at)
    is_host = "." in host or tokens.get(at + 2).key == "dot" or host in ("latest", "localhost")
    if not tokens.key_before(at) or host == "sign" or not (is_host or host[:1].isdigit() or "ssh" in tokens.keys(0, at)):
        return None
    return Edit(at, at + 1, [Token("at", "at"), Token("sign", "sign")])


def _joined(tables: Tables, tokens: Tokens) -> str:
    """A symbol brings its own spaces, except where it starts a word."""
    symbols, line, at, after_word = tables.grammar.tables["symbols"], "", 0, False
    while at < len(tokens):
        token, current = tokens[at], line.rpartition(" ")[2]
        found = None if token.is_code else longest(symbols, tokens.keys(at, at + 3))
        at += found[1] if found else 1
        following = tokens.get(at)
        is_last = not following.text or following.key[:1] == "-" or " " in symbols.get((following.key,), "")
        is_complete = current in tables.programs.values() or re.fullmatch(r"-[\w-]+|.*\.[a-z]\w*", current) and "." not in current[:1]
        if not found:
            is_kept = token.is_code or not token.key or re.fullmatch("-[A-Z]|[A-Z_]*_[A-Z_]+", token.text)
            part = token.before + (token.text if is_kept else token.text.lower()) + token.after
            is_attached = part[0] == "." and part[1:] in tables.extensions and current.endswith("*")
            part = " " * ((after_word and not is_attached) or part[0] == "-" != current[-1:]) + part
            if line.endswith("$") and token.key.isalpha():
                part = part.upper()
        elif (part := found[0]) == " -" and _is_a_hyphen(tables, line, following):
            part = "-"
        elif part == "/" and is_complete and not addresses.is_host(tables, current):
            part = " /"
        elif part == "." and (is_last or (is_complete and "." not in current and current != "")):
            part = " . " if is_last else " ."
        elif current.endswith(("/", "=", ":")) and part.strip() in ("*", "..", "~", "$"):
            part = part.lstrip()
        line += part
        is_open_ended = part == " *" and following.key != "dot" or part.strip() == ".." and following.key != "slash"
        after_word = is_open_ended or not (found or part.strip() in ("-", "--"))
    return " ".join(line.split())


def _is_a_hyphen(tables: Tables, line: str, following: Token) -> bool:
    """In "checkout feature slash add dash login" it is. In `find . -name` and `head -20` it is not."""
    *earlier, current = line.rpartition("|")[2].split() or [""]
    takes_long_flags = any(word in ("find", "java", "go", "terraform", "ffmpeg") for word in earlier)
    is_operand = current[-1:].isalnum() and current[0] != "-" and bool(earlier)
    is_subcommand = any(current in tables.subcommands.get(word, ()) for word in earlier)
    return is_operand and following.key.isalpha() and not takes_long_flags and not is_subcommand
