"""The stages that heard words go through, in order, and how much of their output is settled."""

import re
from collections.abc import Callable, Container
from functools import partial

from msgspec import Struct

from yazses.actions import Kind
from yazses.text.names import Names
from yazses.text.vocabulary import JOIN, Vocabulary
from yazses.text.writing import (
    addresses,
    disfluencies,
    identifiers,
    letters,
    marks,
    numbers,
    repairs,
    shell,
)
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Rule, Token, Tokens, token_of

NEARBY = 8
"""Most rules look at no more words than this."""
_UNSPACED = re.compile(r"\S+")


class Stage(Struct, frozen=True):
    run: Callable[[Tokens], None]
    unsettled: Callable[[Tokens], int] = lambda _heard: NEARBY
    """How many of the last heard words may yet come out otherwise, if more are said."""


class Writer(Struct, frozen=True):
    tables: Tables
    vocabulary: Vocabulary
    names: Names
    kind: Kind
    cleanup: bool
    drop_fillers: bool
    spoken_punctuation: bool
    line_breaks: bool

    def prose(self, heard: str) -> str:
        tokens = Tokens.of(heard)
        unchanged = tokens.written()
        written = _through(self._tidying() + self._spelling(), tokens).written()
        return heard if written == unchanged else written

    def settled(self, heard: str) -> tuple[int, str]:
        """Return how many words no later ones can change, and what is written for them."""
        stages, tokens = self._tidying() + self._spelling(), Tokens.of(heard)
        count = len(tokens) - max(stage.unsettled(tokens) for stage in stages)
        done = Tokens(token for token in _through(stages, tokens) if token.last < count)
        return done[-1].last + 1 if done else 0, done.written()

    def shell_line(self, heard: str) -> str:
        stages = self._hesitations() + self._repairs() + [self._replacements()]
        return shell.shell_line(self.tables, _through(stages, Tokens.of(heard)), self.names)

    def without_hesitations(self, heard: str) -> str:
        return _through(self._hesitations(), Tokens.of(heard)).written()

    def _hesitations(self) -> list[Stage]:
        rule = partial(disfluencies.hesitation, self.tables)
        return [_stage(rule, self.tables.fillers)] if self.cleanup or self.drop_fillers else []

    def _repairs(self) -> list[Stage]:
        tables = self.tables
        rule = _stage(partial(repairs.repair, tables), tables.cue_starts | tables.fillers)
        return [Stage(rule.run, partial(repairs.unsettled, least=NEARBY))] if self.cleanup else []

    def _tidying(self) -> list[Stage]:
        """Repairs come first, as a hesitation is a sign of one."""
        slips = disfluencies.stutter, disfluencies.repeat
        stages = self._repairs() + self._hesitations()
        stages += [_stage(partial(rule, self.tables)) for rule in slips if self.cleanup]
        return [*stages, self._replacements()]

    def _spelling(self) -> list[Stage]:
        tables, names = self.tables, self.names
        spoken_mark = partial(marks.spoken_mark, tables, only_pairs=not self.spoken_punctuation)
        stages = [Stage(partial(marks.commit_subject, tables))]
        if tables.is_english:
            stages += [
                _stage(partial(letters.unhyphenated, tables)),
                _stage(partial(letters.spelled, tables)),
                _stage(partial(letters.flag, tables)),
                _stage(partial(identifiers.in_a_case, tables), tables.case_starts),
            ]
        if self.line_breaks:
            stages.append(_stage(partial(marks.line_break, tables), tables.break_starts))
            stages.append(_stage(marks.list_item))
        if self.cleanup and not tables.is_english:
            stages.append(_stage(partial(numbers.in_another_language, tables)))
        if self.cleanup and tables.is_english:
            stages.append(_stage(partial(numbers.number, tables)))
        if tables.is_english:
            is_agent = self.kind == "agent"
            stages += [
                _stage(partial(addresses.underscored, names=names), ("underscore",)),
                _stage(partial(addresses.dotted, tables, names=names)),
                _stage(addresses.local_host, ("local",)),
                _stage(addresses.colon),
                _stage(partial(addresses.path, tables, names=names, is_agent=is_agent)),
                _stage(partial(addresses.at_sign, tables), ("at",)),
                _stage(addresses.hash_sign, ("hash", "hashtag")),
                _stage(partial(identifiers.named, tables, names=names)),
            ]
        punctuation = _stage(spoken_mark, tables.mark_starts)
        stages.append(Stage(punctuation.run, partial(marks.unsettled, tables)))
        return stages + [Stage(marks.for_an_agent)] * (self.kind == "agent")

    def _replacements(self) -> Stage:
        return Stage(partial(_replace, self.vocabulary), lambda _: self.vocabulary.longest_replaced)


def _stage(rule: Rule, triggers: Container[str] | None = None) -> Stage:
    return Stage(lambda tokens: tokens.rewrite(rule, triggers))


def _through(stages: list[Stage], tokens: Tokens) -> Tokens:
    for stage in stages:
        stage.run(tokens)
    return tokens


def _replace(vocabulary: Vocabulary, tokens: Tokens) -> None:
    """The user's own spellings are final, so they get no key for a later rule to match."""
    text = tokens.written()
    if not (found := [*vocabulary.spellings_in(text)]):
        return
    numbers_at = [token.last for token in tokens for _ in range(len(token.written()) + 1)]
    result, done, is_joined = Tokens(), 0, False
    for written, start, end in [*found, ("", len(text), len(text))]:
        for word in _UNSPACED.finditer(text, done, start):
            token = token_of(word[0], numbers_at[word.end() - 1])
            if word.start() == done and result and not any(map(str.isalnum, word[0])):
                result[-1].after += word[0]
                continue
            token.is_joined = is_joined or (word.start() == done > 0)
            result.append(token)
            is_joined = False
        if written:
            is_attached = written.startswith(JOIN) or text[start - 1 : start] not in ("", " ")
            own = Token(written.replace(JOIN, ""), last=numbers_at[end - 1], is_code=True)
            own.is_joined, is_joined = is_joined or is_attached, written.endswith(JOIN)
            result.append(own)
        done = end
    tokens[:] = result
