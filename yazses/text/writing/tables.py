"""The grammar's tables for one language, in the forms in which the rules look things up."""

from functools import lru_cache

from yazses.phonetics import consonants
from yazses.text.grammar import Grammar
from yazses.text.words import Words
from yazses.text.writing.tokens import squeezed


class Tables:
    def __init__(self, grammar: Grammar, language: str) -> None:
        def names(section: str) -> dict[str, str]:
            return {"".join(said): written for said, written in grammar.tables[section].items()}

        self.grammar, self.language = grammar, language
        self.is_english = language in ("en", "auto")
        self.fillers = {" ".join(said) for said in grammar.spoken_in(language, "fillers")}
        self.cues = grammar.spoken_in(language, "corrections")
        self.cue_starts = {said[0] for said in self.cues}
        self.kinds = {said[0]: kind for said, kind in grammar.spoken_in(language, "kinds").items()}
        self.units = grammar.spoken_in(language, "units")
        self.labels = {said[0] for said in grammar.spoken_in(language, "labels")}
        self.marks = grammar.tables["punctuation"]
        self.mark_starts = {said[0] for said in self.marks}
        self.plain = set(grammar.tables["plain"])
        self.breaks = _phrases(grammar, "new_line", 1) | _phrases(grammar, "new_paragraph", 2)
        self.break_starts = {said[0] for said in self.breaks}
        self.cases = {
            pattern.before: pattern.meaning.verb
            for pattern in grammar.phrases()
            if pattern.meaning.verb.endswith("_case")
        }
        self.case_starts = {said[0] for said in self.cases}
        self.terms, self.extensions = names("terms"), names("extensions")
        self.terms |= {squeezed(term): term for term in self.terms.values()}
        self.hidden_files = names("hidden_files")
        self.hidden_files |= {key: term for key, term in self.terms.items() if term[:1] == "."}
        self.terms_by_sound = {consonants(key): term for key, term in self.terms.items()}
        self.flags, self.folders = names("flags"), names("folders")
        self.slash_commands, self.commit_types = names("slash_commands"), names("commit_types")
        self.programs = names("programs")
        self.subcommands = {key: each.split() for key, each in names("subcommands").items()}
        self.short_flags = {key: each.split() for key, each in names("short_flags").items()}


tables_for = lru_cache(maxsize=8)(Tables)


def _phrases(grammar: Grammar, verb: str, value: int) -> dict[Words, int]:
    return {said: value for said, pattern in grammar.whole.items() if pattern.meaning.verb == verb}
