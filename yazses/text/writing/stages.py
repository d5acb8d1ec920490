"""The stages that heard words go through, in order, and how much of their output is settled."""

from collections.abc import Callable, Container
from functools import partial

from msgspec import Struct

from yazses.actions import Kind
from yazses.text.names import Names
from yazses.text.vocabulary import Vocabulary
from yazses.text.writing import (
    addresses,
    disfluencies,
    files,
    identifiers,
    letters,
    marks,
    numbers,
    repairs,
    replacements,
    shell,
)
from yazses.text.writing.tables import Tables
from yazses.text.writing.tokens import Rule, Tokens

NEARBY = 8
"""Most rules look at no more words than this."""
SEAM_CHARACTERS = 40
"""The next phrase may still change this much of what was heard."""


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
        at_the_seam = len(heard[-SEAM_CHARACTERS:].split())
        count = len(tokens) - max(at_the_seam, *(stage.unsettled(tokens) for stage in stages))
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
        slips = disfluencies.stutter, partial(disfluencies.repeat, self.tables)
        stages = self._repairs() + self._hesitations()
        stages += [_stage(rule) for rule in slips if self.cleanup]
        return [*stages, self._replacements()]

    def _spelling(self) -> list[Stage]:
        tables, is_agent = self.tables, self.kind == "agent"
        number = numbers.number if tables.is_english else numbers.in_another_language
        mark = partial(marks.spoken_mark, tables, only_pairs=not self.spoken_punctuation)
        line_break = _stage(partial(marks.line_break, tables), tables.break_starts)
        return [
            Stage(partial(marks.commit_subject, tables)),
            *[Stage(partial(files.slash_command, tables))] * is_agent,
            *self._letters() * tables.is_english,
            *[line_break, _stage(marks.list_item)] * self.line_breaks,
            *[_stage(partial(number, tables))] * self.cleanup,
            *self._code() * tables.is_english,
            Stage(_stage(mark, tables.mark_starts).run, partial(marks.unsettled, tables)),
            *[Stage(partial(files.final_stop, tables))] * (self.cleanup and tables.is_english),
            *[Stage(marks.for_an_agent)] * is_agent,
        ]

    def _letters(self) -> list[Stage]:
        """These come before numbers, as in "dash dash one line"."""
        tables = self.tables
        return [
            _stage(letters.unhyphenated),
            _stage(partial(letters.spelled, tables)),
            _stage(partial(letters.hyphen, tables), ("dash", "hyphen")),
            _stage(partial(letters.flag, tables)),
            _stage(partial(identifiers.in_a_case, tables), tables.case_starts),
        ]

    def _code(self) -> list[Stage]:
        """The smallest parts come first, as each is a sign of code for the next."""
        tables, names = self.tables, self.names
        return [
            _stage(partial(files.unglued, tables, names=names)),
            _stage(files.dunder, ("underscore", "dunder")),
            _stage(partial(files.underscored, names=names), ("underscore",)),
            _stage(partial(files.hidden_file, tables)),
            _stage(partial(files.written, tables, names=names)),
            _stage(partial(files.dotted, tables, names=names), ("dot",)),
            _stage(addresses.local_host, ("local",)),
            _stage(addresses.scheme),
            _stage(addresses.port),
            _stage(files.parameter, ("colon",)),
            _stage(files.alternatives, ("slash",)),
            _stage(partial(files.path, tables, names=names), ("slash",)),
            _stage(partial(addresses.email, tables), ("at",)),
            _stage(addresses.mention, addresses.AT),
            _stage(addresses.issue_number, ("hash", "hashtag")),
            _stage(letters.flag_value, ("equals",)),
            _stage(partial(identifiers.named, tables, names=names)),
            _stage(identifiers.scoped, ("colon",)),
        ]

    def _replacements(self) -> Stage:
        own = self.vocabulary
        return Stage(partial(replacements.replace_all, own), lambda _heard: own.longest_replaced)


def _stage(rule: Rule, triggers: Container[str] | None = None) -> Stage:
    return Stage(lambda tokens: tokens.rewrite(rule, triggers))


def _through(stages: list[Stage], tokens: Tokens) -> Tokens:
    for stage in stages:
        stage.run(tokens)
    return tokens
