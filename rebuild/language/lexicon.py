"""Count the lexicon of letter case and names from training text and WordNet."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

import regex

from delex import paths
from delex.corpora.loading import load_corpus
from delex.language.lexicon import LEXICON_FILE, LONGEST_PHRASE, WORD
from delex.language.tokens import Usage
from rebuild.language.nltk_data import semcor
from rebuild.language.wordnet_names import JOINERS, WordNetNames, wordnet_names

_CLAUSE_BREAK = regex.compile(r"(?<!\b\p{Lu}\p{Ll}?)[.!?]+\s|[\n:\"“]|\s\s|\s['‘]")
_PHRASE_BREAK = regex.compile(r"[^\p{L}\p{M}\p{N} -]")


class _CaseCounts:
    """Counts of how each word is capitalised when it does not open a clause."""

    def __init__(self, clauses: list[str]) -> None:
        self.lower = Counter[str]()
        self.alone = Counter[str]()  # with a capital, and not inside a longer name
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)  # forms with a capital
        for clause in clauses:
            words = [*WORD.findall(clause), ""]
            for before, word, after in zip(words, words[1:], words[2:], strict=False):
                if word.islower() and word.isalpha():
                    self.lower[word] += 1
                elif word[0].isalpha() and word != word.lower():
                    self.spellings[word.lower()][word] += 1
                    self.alone[word.lower()] += all(w == w.lower() != "of" for w in (before, after))

    def usage(self, word: str, net: WordNetNames) -> Usage:
        lower, alone, capitals = self.lower[word], self.alone[word], self.spellings[word].total()
        plain, proper = word in net.plain, word in net.proper
        if len(word) == 1:
            return "common"
        if word in net.everyday or lower + plain > (0.02 if plain else 0.1) * capitals:
            # A capital inside a longer name ("United States") says little about the word alone.
            return "either" if alone + 2 * proper >= max(0.4 * lower, 2) else "common"
        if plain and alone < 0.1 * capitals:
            return "either"
        return "name" if capitals >= 3 or proper else "unknown"

    def is_acronym(self, word: str, net: WordNetNames) -> bool:
        in_capitals = self.spellings[word][word.upper()]
        is_listed = net.proper.get(word) == word.upper() and len(word) > 2
        return len(word) > 1 and (is_listed or in_capitals >= max(3, 0.05 * self.lower[word]))


def build_lexicon() -> None:
    net = wordnet_names()
    clauses = list(_clauses(_training_texts()))
    counts, runs = _CaseCounts(clauses), _count_runs(clauses)
    words = {*counts.lower, *counts.spellings, *net.plain, *net.proper}
    usage = {word: counts.usage(word, net) for word in sorted(words) if " " not in word}
    names = [word for word in usage if usage[word] == "name"]
    common = [word for word in usage if usage[word] == "common"]

    kinds, given = dict(net.kinds), set(net.given)
    for first, *rest in (run.lower().split() for run in sorted(runs)):
        if len(rest) != 1 or usage.get(first) != "name" or f"{first} {rest[0]}" in net.kinds:
            continue
        last = rest[0]
        # Running text calls a person by the surname alone more often than by the given name.
        by_surname = counts.alone[last] >= 3 + counts.alone[first] and usage.get(last) == "name"
        if by_surname and first not in net.plain and not {first, last} & net.kinds.keys():
            given.add(first)
        if first in given and usage.get(last) != "common":
            kinds.setdefault(last, "person")

    stored = {
        "common": common,
        "either": [word for word in usage if usage[word] == "either"],
        "names": {
            w: max(s, key=s.__getitem__) if (s := counts.spellings[w]) else net.proper[w] for w in names
        },
        "phrases": _phrases(runs, clauses, usage, net),
        "acronyms": [word for word in common if counts.is_acronym(word, net)],
        "given_names": sorted(given),
        "kinds": {word: "person" for word in given if usage.get(word) != "common"} | kinds,
    }
    with paths.staged(LEXICON_FILE) as draft:
        draft.write_bytes(lzma.compress(json.dumps(stored, sort_keys=True).encode()))


def _training_texts() -> Iterator[str]:
    """Edited prose from training splits only. FNC's headlines are left out for their capitals."""
    for name in ("fever:train", "fnc1:train", "mnli:train"):
        for text in sorted({pair.evidence for pair in load_corpus(name).pairs}):
            if not text.islower():
                yield text
    for sentence in semcor().sents():
        yield " ".join(sentence)


def _clauses(texts: Iterable[str]) -> Iterator[str]:
    """Distinct stretches of text within which a capital, except the first, marks a name."""
    for clause in dict.fromkeys(part for text in texts for part in _CLAUSE_BREAK.split(text)):
        words = WORD.findall(clause)
        if sum(map(str.islower, words)) >= max(2, len(words) / 4):
            yield clause


def _phrases(
    runs: Counter[str], clauses: list[str], usage: dict[str, Usage], net: WordNetNames
) -> dict[str, str]:
    """Names of several words, less those also written to end in lower case ("English language")."""
    phrases = {key: form for key, form in net.proper.items() if " " in key and key not in net.plain}
    for run, count in runs.items():
        is_plain = all(usage.get(word) == "common" for word in run.lower().split())
        if count >= (8 if is_plain else 3) and run.lower() not in net.plain:
            phrases[run.lower()] = run
    in_lower_case = Counter[str]()
    for words in map(WORD.findall, clauses):
        for size in range(2, LONGEST_PHRASE + 1):
            ends = (end for end in range(size, len(words) + 1) if words[end - 1].islower())
            grams = (" ".join(words[end - size : end]).lower() for end in ends)
            in_lower_case.update(gram for gram in grams if gram in phrases)
    return {key: form for key, form in phrases.items() if in_lower_case[key] <= 0.2 * runs[form]}


def _count_runs(clauses: list[str]) -> Counter[str]:
    """Runs of capitalised words, whole and cut at the small words inside them."""
    runs = Counter[str]()
    for clause in clauses:
        for number, part in enumerate(_PHRASE_BREAK.split(clause)):
            words = WORD.findall(part)[number == 0 :]
            found = {
                " ".join(run).removeprefix("The ")
                for joiners in (frozenset[str](), JOINERS)
                for run in _capitalised_runs(words, joiners)
            }
            runs.update(run for run in sorted(found) if 0 < run.count(" ") < LONGEST_PHRASE)
    return runs


def _capitalised_runs(words: list[str], joiners: frozenset[str]) -> Iterator[list[str]]:
    for inside, group in groupby(words, lambda w: (w[0].isupper() and w != "I") or w in joiners):
        run = list(group)
        capitals = [index for index, word in enumerate(run) if word not in joiners]
        if inside and capitals:
            yield run[capitals[0] : capitals[-1] + 1]
