"""Read a served model's reply: the label that it names, if any, and the probabilities of the labels."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from delex.nli.prompts import Prompt

_MARKUP = r"[ \t*_#`\"'“”‘’\[\](){}<>-]*"
_OPENING = rf"(?:^|\b(?:answer|verdict|label){_MARKUP}(?::|is\b:?)){_MARKUP}"
_CLOSING = rf"(?={_MARKUP}(?:$|[.,;:!])|\s*[(—–]|\s+-)"
_THOUGHTS = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)


class Reply(NamedTuple):
    """What a server sent back for one pair."""

    text: str
    is_whole: bool = True  # it was not cut off at the limit
    # Each piece of the text, with the log-probabilities of the likeliest pieces in its place, where those are given.
    pieces: Sequence[tuple[str, Mapping[str, float]]] = ()


class ParsedReply(NamedTuple):
    """The labels' probabilities, as read from a reply that names a label."""

    probabilities: dict[str, float]  # by label
    is_certain: bool  # for want of log-probabilities


def read_reply(reply: Reply, prompt: Prompt) -> ParsedReply | None:
    """The probabilities of the labels, or None unless the reply names exactly one.

    A label is named by its answer or its own name, standing alone at the start of a line or after "Answer:". So
    "No, it does not" names one, and "No evidence is given" and "Yes, no or maybe" do not.
    """
    spellings = {_plain(label): label for label, _ in prompt.answers}
    spellings |= {_plain(answer): label for label, answer in prompt.answers}
    any_one = "|".join(r"\W+".join(map(re.escape, each.split())) for each in sorted(spellings, reverse=True))
    text = _THOUGHTS.sub(lambda found: "\n" * len(found[0]), reply.text).replace("\r", "\n")
    text += "" if reply.is_whole else "…"  # what was cut off may have gone on
    flags = re.IGNORECASE | re.MULTILINE
    found = list(re.finditer(f"{_OPENING}({any_one}){_CLOSING}", text, flags))
    named = {spellings.get(_plain(each[1])) for each in found}
    if len(named) != 1 or not (label := named.pop()):
        return None
    following = re.match(rf"\W+(?:or\W+)?({any_one})(?:{_CLOSING}|\s+or\b)", text[found[0].end() :], flags)
    if following and spellings.get(_plain(following[1])) != label:
        return None
    if not reply.is_whole and _may_list_options(text, found[0], prompt, spellings):
        return None
    shares = _shares(reply, found[0].start(1), spellings, label)
    if total := sum(shares.values()):
        return ParsedReply({each: share / total for each, share in shares.items()}, False)
    return ParsedReply({label: 1.0}, True)


def _may_list_options(text: str, answer: re.Match[str], prompt: Prompt, spellings: Mapping[str, str]) -> bool:
    """Whether a reply was cut off while it repeated the prompt's options, or in what may be a second answer."""
    echo, rest = " ".join(text[answer.start() : -1].split()), _plain(text[answer.end() :]).removeprefix("or ")
    is_echo = echo != answer[1] and echo in " ".join(prompt.template.split())
    others = (spelling for spelling, label in spellings.items() if label != spellings[_plain(answer[1])])
    return is_echo or any(rest and spelling.startswith(rest) for spelling in others)


def _shares(reply: Reply, start: int, spellings: Mapping[str, str], named: str) -> dict[str, float]:
    """Each label's probability, from the piece in which the answer starts. Empty if that piece cannot tell."""
    written = ""
    for piece, likeliest in reply.pieces:
        written += piece
        if len(written.lstrip()) > len(reply.text[:start].lstrip()):
            if _labels_starting(piece, spellings) != {named}:
                break
            shares: dict[str, float] = {}
            for other, log_probability in likeliest.items():
                if len(labels := _labels_starting(other, spellings)) == 1:
                    shares[min(labels)] = shares.get(min(labels), 0) + math.exp(min(log_probability, 0))
            return shares if shares.get(named) and len(likeliest) > 1 else {}
    return {}


def _labels_starting(piece: str, spellings: Mapping[str, str]) -> set[str]:
    """The labels whose answer may start with this piece. "No" is the answer "No", and not the start of "Not sure"."""
    if (start := _plain(piece)) in spellings:
        return {spellings[start]}
    return {label for spelling, label in spellings.items() if start and spelling.startswith(start)}


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
