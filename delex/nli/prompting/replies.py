"""Read a served model's reply: the label that it names, if any, and the probabilities of the labels."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, cycle
from typing import Literal, NamedTuple

from delex.nli.prompting.prompts import Prompt

_MARKUP = r"[ \t*_#`\"'“”‘’\[\](){}<>-]*"
_OPENING = rf"(?:^|\b(?:answer|verdict|label){_MARKUP}(?::|is\b:?)){_MARKUP}"
_CLOSING = rf"(?={_MARKUP}(?:$|[.,;:!])|\s*[(—–]|\s+-)"
# What models write before and after their thought. A chat template may have written the first for them.
_THOUGHT_STARTS = re.compile(
    r"[<\[◁](?:\w+:)?(?:think|thinking|thought|reasoning)[>\]▷]|<\|channel\|?>", re.I
)
_THOUGHT_ENDS = re.compile(
    r"[<\[◁]/(?:\w+:)?(?:think|thinking|thought|reasoning)[>\]▷]|<\|channel\|>final<\|message\|>|<channel\|>",
    re.I,
)
_RAW_SPACES = str.maketrans("Ġ▁Ċĉč", "  \n\t\r")  # as tokenizers write them, which some servers pass on
_CONTRACTIONS = {"it s": "it is", "that s": "that is", "can t": "cannot", "can not": "cannot", "n t": " not"}


class Reply(NamedTuple):
    """What a server sent back for one pair."""

    text: str
    is_whole: bool = True  # it was not cut off at the limit
    # Each piece of the text, with the log-probabilities of the likeliest pieces in its place, where those are given.
    pieces: Sequence[tuple[str, Mapping[str, float]]] = ()
    refusal: Literal["", "filtered", "too long"] = ""  # why the server would not answer this one pair
    read_in_part: bool = False  # whether the server dropped a part of the question
    is_sampled: bool = False  # because the server refused temperature 0


class ParsedReply(NamedTuple):
    """The labels' probabilities, as read from a reply that names a label."""

    probabilities: dict[str, float]  # by label
    is_certain: bool  # for want of log-probabilities


def read_reply(reply: Reply, prompt: Prompt) -> ParsedReply | None:
    """The probabilities of the labels, or None unless the reply is whole and, after any thought, names exactly one.

    A label is named by its answer or its own name, standing alone at the start of a line or after "Answer:". So
    "No, it does not" names one, and "No evidence is given" and "Yes, no or maybe" do not.
    """
    if not (answer := _named(reply, prompt)):
        return None
    spellings = _spellings(prompt)
    label, (piece, likeliest) = spellings[_plain(answer[1])], _piece_at(answer, reply)
    shares = defaultdict[str, float](float)
    for other, log_probability in likeliest.items():
        if len(labels := _labels_starting(other, spellings)) == 1:
            shares[min(labels)] += math.exp(min(log_probability, 0))
    if _labels_starting(piece, spellings) == {label} and shares[label] and len(likeliest) > 1:
        return ParsedReply({option: share / sum(shares.values()) for option, share in shares.items()}, False)
    return ParsedReply({label: 1.0}, True)


def reduced(reply: Reply, prompt: Prompt) -> Reply:
    """A reply that reads the same, without its thought or anything else that may quote the pair beside an answer."""
    if answer := _named(reply, prompt):
        return reply._replace(text=answer[1], pieces=[_piece_at(answer, reply)])
    return reply._replace(text=_after_thought(reply.text) if reply.is_whole else "", pieces=())


def _named(reply: Reply, prompt: Prompt) -> re.Match[str] | None:
    """Where a reply names its one label, as a match in the text after its thought."""
    if not reply.is_whole:  # it may have been a thought, or have gone on
        return None
    spellings, text = _spellings(prompt), _after_thought(reply.text)
    any_one = "|".join(r"\W+".join(map(re.escape, way.split())) for way in sorted(spellings, reverse=True))
    flags = re.IGNORECASE | re.MULTILINE
    matches = list(re.finditer(f"{_OPENING}({any_one}){_CLOSING}", text, flags))
    named = {spellings.get(_plain(match[1])) for match in matches}
    if len(named) != 1 or not (label := named.pop()):
        return None
    following = re.match(rf"\W+(?:or\W+)?({any_one})(?:{_CLOSING}|\s+or\b)", text[matches[0].end() :], flags)
    return None if following and spellings.get(_plain(following[1])) != label else matches[0]


def _after_thought(text: str) -> str:
    answer = _THOUGHT_STARTS.split(_THOUGHT_ENDS.split(text)[-1])[0]
    return answer.replace("\r", "\n").strip()


@lru_cache(maxsize=16)
def _spellings(prompt: Prompt) -> dict[str, str]:
    """The label for each way to name one: its own name, or its answer with or without a contraction or "It is"."""
    exact = {_plain(label): label for label, _ in prompt.answers}
    exact |= {_plain(answer): label for label, answer in prompt.answers}
    variants = {
        re.sub(rf"{old}\b", new, spelling): label
        for spelling, label in exact.items()
        for pair in _CONTRACTIONS.items()
        for old, new in (pair, pair[::-1])
    }
    short = {re.sub("^it i?s ", "", spelling): label for spelling, label in exact.items()}
    return short | variants | exact


def _piece_at(answer: re.Match[str], reply: Reply) -> tuple[str, Mapping[str, float]]:
    """The piece in which an answer starts, with the likeliest in its place. Both are empty if it cannot be found.

    The pieces may also hold a thought that the text leaves out, so the two are lined up from their ends. Spaces and
    letters outside ASCII are matched loosely, since a server may give them as raw bytes.
    """
    texts = [piece.translate(_RAW_SPACES) for piece, _ in reply.pieces]
    written, rest = "".join(texts), answer.string[answer.start(1) :]
    pattern = "".join(
        f"[^!-~]{{{len(''.join(run.split()))},}}" if is_loose else re.escape(run)
        for is_loose, run in zip(cycle((False, True)), re.split(r"([^!-~]+)", rest))
    )
    thought_end = max((mark.end() for mark in _THOUGHT_ENDS.finditer(written)), default=0)
    if aligned := re.compile(rf".*({pattern})\s*(?:<[^<>]*>\s*)*", re.DOTALL).fullmatch(written, thought_end):
        start = aligned.start(1)
    elif answer.string.startswith(opening := written.lstrip()):  # only the first pieces were given
        start = len(written) - len(opening) + answer.start(1)
    else:
        return "", {}
    ends = list(accumulate(map(len, texts)))
    if (place := bisect_right(ends, start)) == len(ends):
        return "", {}
    return written[start : min(ends[place], start + len(answer[1]))], reply.pieces[place][1]


def _labels_starting(piece: str, spellings: Mapping[str, str]) -> set[str]:
    """The labels whose answer may start with this piece. "No" is the answer "No", and not the start of "Not sure"."""
    if (start := _plain(piece.translate(_RAW_SPACES))) in spellings:
        return {spellings[start]}
    return {label for spelling, label in spellings.items() if start and spelling.startswith(start)}


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
