"""Restore ordinary letter case before tagging.

The recognizer learnt from edited prose. It takes every word of a Title Case Headline for a name
and misses names in lower case. The copy made here has the length of the original, so offsets hold.
"""

from collections.abc import Iterator

import regex

from delex.language.lexicon import LONGEST_PHRASE, WORD, Lexicon

# What headline styles leave in lower case, and the endings of contractions.
_SMALL_WORDS = frozenset(
    """a an the and but or nor of in on at to for by with from as into onto over off up out vs v
    via per than about after amid de al bin van von s t d ll re ve m""".split()
)
_SOMETIMES_SMALL = frozenset("is are was be it its not his her that if".split())
_LINE = regex.compile(r"[^\r\n]+")


def recase(text: str, lexicon: Lexicon) -> str:
    """The text as an editor would have capitalised it."""
    letters = list(text)
    for line in _LINE.finditer(text):
        matches = list(WORD.finditer(text, line.start(), line.end()))
        for match, word in zip(matches, _recase_line(matches, line[0], lexicon), strict=True):
            if word != match[0] and len(word) == len(match[0]):
                letters[match.start() : match.end()] = word
    return "".join(letters)


def is_caseless(text: str) -> bool:
    """Whether a text was typed all in lower case, but for the word "I"."""
    return text.replace("I", "i").islower()


def _recase_line(matches: list[regex.Match[str]], line: str, lexicon: Lexicon) -> list[str]:
    typed = [match[0] for match in matches]
    shouted = line.isupper() and any(lexicon.usage(word) == "common" for word in typed)
    headline = shouted or _is_headline(typed, line, lexicon)
    # Only where capitals carry no information is "white house" read as a name.
    uninformative = headline or is_caseless(line)

    words = [_recase_word(word, lexicon, headline=headline, shouted=shouted) for word in typed]
    for index in range(1, len(words)):  # a shouted stretch in a quiet line: "PROBABLY FALSE"
        pair = typed[index - 1 : index + 1]
        if all(word.isupper() and len(word) > 1 for word in pair) and _gap(matches, index) == " ":
            for place in (index - 1, index):
                if lexicon.usage(typed[place]) == "common" and typed[place].lower() not in lexicon.acronyms:
                    words[place] = typed[place].lower()
    if typed and typed[0][0].isupper():
        words[0] = words[0][0].upper() + words[0][1:]
    for index in range(1, len(words)):
        before, word = words[index - 1], words[index]
        if uninformative and _gap(matches, index) == " " and _is_full_name(before, word, lexicon):
            words[index - 1 : index + 1] = _capitalised(before), _capitalised(word)
    for start, phrase in _phrases(matches, lexicon):
        is_place = lexicon.kinds.get(" ".join(phrase).lower()) == "location"
        # Whoever writes "the streets of San Francisco" knows where the name begins.
        starts_late = typed[start].islower() and not "".join(typed[start : start + len(phrase)]).islower()
        has_name = any(lexicon.usage(word) == "name" for word in phrase)
        if uninformative or is_place or (has_name and not starts_late):
            for index, word in enumerate(phrase, start):
                if words[index].islower() or shouted:
                    words[index] = word
    return words


def _gap(matches: list[regex.Match[str]], index: int) -> str:
    """The characters between a word and the one before it."""
    return str(matches[index].string[matches[index - 1].end() : matches[index].start()])


def _capitalised(word: str) -> str:
    return word.capitalize() if word.islower() else word


def _is_headline(words: list[str], line: str, lexicon: Lexicon) -> bool:
    """Whether a line is in title case: ordinary words have capitals, and only small words lack them."""
    raised = sum(w[0].isupper() and w != "I" and lexicon.usage(w) == "common" for w in words[1:])
    lower = {word for word in words if word.isalpha() and word.islower()} - _SMALL_WORDS
    if raised >= 3 and not line.rstrip().endswith("."):
        lower -= _SOMETIMES_SMALL
    return raised > 0 and len(words) >= 3 and not lower


def _recase_word(word: str, lexicon: Lexicon, *, headline: bool, shouted: bool) -> str:
    lower, usage = word.lower(), lexicon.usage(word)
    if usage == "name":
        return lexicon.names[lower] if word.islower() or shouted else word
    if word == "I" or any(map(str.isdigit, word)):
        return word
    if usage != "common":
        return word.capitalize() if shouted and len(word) > 3 else word
    if word.isupper() and len(word) > 1:
        is_acronym = lower in lexicon.acronyms or (len(word) <= 5 and not headline)
        return word if is_acronym and not shouted else lower
    is_initial = len(word) == 1 and word != "A" and not shouted
    return lower if headline and word.istitle() and not is_initial else word


def _is_full_name(first: str, second: str, lexicon: Lexicon) -> bool:
    """Whether two words read as a given name and a surname, like "lena baker"."""
    if first.lower() not in lexicon.given_names or not second.isalpha():
        return False
    surname = lexicon.kinds.get(second.lower()) == "person"
    if lexicon.usage(first) == "name":
        return surname or (lexicon.usage(second) == "unknown" and len(second) > 2)
    return surname and lexicon.usage(second) == "name"


def _phrases(matches: list[regex.Match[str]], lexicon: Lexicon) -> Iterator[tuple[int, list[str]]]:
    """Known names of several words, each with the index of its first word, longest first."""
    lower = [match[0].lower() for match in matches]
    for start in range(len(lower) - 1):
        found, key = None, lower[start]
        for index in range(start + 1, min(start + LONGEST_PHRASE, len(lower))):
            if _gap(matches, index) not in (" ", "-"):
                break
            key += " " + lower[index]
            found = lexicon.phrases.get(key, found)
        if found:
            yield start, found.split()
