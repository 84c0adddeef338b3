"""Pairs as HTML: tags as chips, tokens as shades. Pure functions, which escape every slice of text."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape
from pathlib import Path

from delex.display import colours
from delex.display.text import joined, shortened
from delex.masking.masked import MaskedPair, MaskedText, Span, Tag
from delex.masking.words import Word
from delex.nli.attribution.importance import NOTICEABLE, Importance
from delex.nli.interface import Prediction
from delex.vocabulary import tag_type_meaning

STYLE_SHEET = Path(__file__).with_name("style.css")
NO_WORD_MOVES = "No single word moves the verdict, so none is shaded."

_FULL_SHADE = 0.25  # of a probability: the least score that gets the deepest shade
_LONG = 700  # characters past which a text scrolls in its own box
_PAGE = ":is(.stMain, .dx-alone)"  # what holds the texts that light up together
_LIT = "outline: 2px solid currentColor; outline-offset: 1px; border-radius: 0.25em;"

_Shades = Sequence[tuple[int, int, float]]  # each token's start and end, and its strength from 0 to 1


def masked_pair(
    masked: MaskedPair,
    linked: MaskedPair | None = None,
    group: str = "",
    has_menu: bool = False,
    attention: Importance | None = None,
) -> str:
    """A masked pair as HTML, with its tags as chips.

    `linked` is the fullest masking on show. Its spans light up together in every text of a `group`.
    With `has_menu`, each chip is a button that says where its words stand, for the menu of corrections.
    `attention` is that of a model which read this pair, and shades its words and tags.
    """
    linked, shades = linked or masked, _shades(attention) if attention else ([], [])
    return sides(
        _masked(masked.claim, linked.claim, group, 0 if has_menu else None, shades[0]),
        _masked(masked.evidence, linked.evidence, group, 1 if has_menu else None, shades[1]),
        masked,
    )


def linking_style(linked: MaskedPair, group: str = "") -> str:
    names = {f".dx-{group}r{span.referent}" for span in (*linked.claim.spans, *linked.evidence.spans)}
    rules = "".join(f"{_PAGE}:has({name}:is(:hover, :focus)) {name} {{{_LIT}}}" for name in sorted(names))
    return f"<style>{rules}</style>"


def alone(*pieces: str) -> str:
    """Wrap pieces of HTML with the style sheet, for a page that is not ours, such as a notebook."""
    kinds = "dx-alone tex2jax_ignore mathjax_ignore"  # or Jupyter sets "$5 to $9" as mathematics
    return f'<style>{STYLE_SHEET.read_text("utf-8")}</style><div class="{kinds}">{"".join(pieces)}</div>'


def legend(*maskings: MaskedPair) -> str:
    """A legend, as HTML, for the tags in these maskings of one pair: their letters, and each of their kinds."""
    tags = [span.tag for pair in maskings for text in (pair.claim, pair.evidence) for span in text.spans]
    tags = [tag for tag in tags if not tag.pseudonym]
    letters = {"c": "mentions this thing", "e": "does not mention this thing, and only the evidence does"}
    examples = {side: next((tag for tag in tags if tag.side == side), None) for side in letters}
    said = [
        f"In {chip(tag)}, <b>{side}</b> means that the claim {letters[side]}."
        for side, tag in examples.items()
        if tag
    ]
    meanings = {tag.type: tag_type_meaning(tag.type) for tag in tags}
    unobvious = [
        f"<b>{escape(kind)}</b> is {escape(meaning)}"
        for kind, meaning in meanings.items()
        if meaning.split()[1:] != [kind]
    ]
    if tags:
        kinds = f": {'; '.join(unobvious)}" if unobvious else ""
        said.append(
            f"A tag starts with the kind of thing that it hides{kinds}. Point at a tag to see its words."
        )
    return f'<div class="dx-small dx-legend">{" ".join(said)}</div>'


def chip(tag: Tag, words: str = "", link: str = "", place: str = "") -> str:
    kind = escape(tag_type_meaning(tag.type))
    tip = f' tabindex="0" data-tip="{escape(shortened(words, 120))}" data-kind="{kind}"' if words else ""
    menu = f' role="button" aria-haspopup="dialog" data-mention="{place}"' if place else ""
    style = f"--colour: {colours.tag_colour(tag.type)}"
    return f'<span class="dx-chip dx-{tag.side} {link}" style="{style}"{menu}{tip}>{escape(str(tag))}</span>'


def label(name: str) -> str:
    return f'<span class="dx-label" style="--colour: {colours.label_colour(name)}">{escape(name)}</span>'


def verdict(prediction: Prediction) -> str:
    return f'<div class="dx-verdict">{label(prediction.label)} {max(prediction.probabilities.values()):.0%} sure</div>'


def short_verdict(prediction: Prediction) -> str:
    """A verdict with its probability, within a line of text."""
    return f"{label(prediction.label)}&nbsp;{max(prediction.probabilities.values()):.0%}"


def bars(rows: Iterable[tuple[str, str, float, str]]) -> str:
    """A bar for each row, which is a name, its figure as text, a length from 0 to 1, and a colour.

    A page draws several on every run, and a chart takes a hundred times as long.
    """
    drawn = "".join(
        f'<span>{escape(name)}</span><b>{escape(figure)}</b><span class="dx-bar">'
        f'<i style="width: {length:.1%}; background: {colour}"></i></span>'
        for name, figure, length, colour in rows
    )
    return f'<div class="dx-probabilities dx-small">{drawn}</div>'


def probability_bars(probabilities: Mapping[str, float]) -> str:
    return bars((name, f"{p:.0%}", p, colours.label_colour(name)) for name, p in probabilities.items())


def change(before: Prediction, after: Prediction) -> str:
    """An HTML table of each label's probability before an edit and after it, or a sentence if none moved."""
    moves = {
        name: round(100 * now) - round(100 * before.probabilities[name])
        for name, now in after.probabilities.items()
    }
    if before.label == after.label and not any(moves.values()):
        return '<div class="dx-small dx-change">Your edit moved no probability.</div>'
    rows = "".join(
        f"<tr><td>{escape(name)}</td><td>{before.probabilities[name]:.0%}</td><td>{now:.0%}</td>"
        f"<td>{moves[name]:+}</td></tr>"
        for name, now in after.probabilities.items()
    )
    said = (
        "The verdict is the same as before your edit."
        if before.label == after.label
        else f"Before your edit, the verdict was {label(before.label)}"
    )
    head = "<tr><th></th><th>before</th><th>now</th><th>change</th></tr>"
    return f'<div class="dx-small dx-change">{said}<table>{head}{rows}</table></div>'


def signed_legend(targets: Iterable[str]) -> str:
    """A legend, as HTML, for the two colours of shaded tokens, for the labels that are explained."""
    return (
        f'<div><span class="dx-token" style="--shade: {colours.FOR}99">Blue</span> tokens push the model toward '
        f'{joined(map(label, dict.fromkeys(targets)))}, and <span class="dx-token dx-against" style="--shade: '
        f'{colours.AWAY}99">yellow</span> ones push it away. Point at a token to see its score.</div>'
    )


def shaded_pair(importance: Importance) -> str:
    """A pair as HTML, with each token shaded by its importance.

    A score against the label is also underlined. Small scores stay pale even if they are the largest, and if no word
    moves the probability noticeably, a sentence says so and nothing is shaded.
    """
    read, largest = importance.read, float(abs(importance.scores).max(initial=0))
    full = (largest or 1) if importance.method == "attention" else max(largest, _FULL_SHADE)
    shaded = (
        _shaded(text, words, first, importance, full)
        for text, words, first in zip(
            (read.masked.claim, read.masked.evidence), read.words, (0, len(read.words[0])), strict=True
        )
    )
    note = f'<div class="dx-top">{NO_WORD_MOVES}</div>' if importance.is_flat else ""
    return f'<div class="dx-small">{sides(next(shaded), next(shaded), read.masked)}{note}</div>'


def top_words(lead: str, words: Iterable[str]) -> str:
    named = ", ".join(f"<b>{escape(shortened(word))}</b>" for word in words)
    return f'<div class="dx-small dx-top">{escape(lead)}: {named or "none"}</div>'


def fields(cells: Iterable[tuple[str, str]]) -> str:
    """Lay out cells as HTML, side by side where there is room. Each cell is a heading, as text, and its HTML."""
    inner = "".join(f'<div><div class="dx-side">{escape(name)}</div>{body}</div>' for name, body in cells)
    return f'<div class="dx-fields dx-small">{inner}</div>'


def label_shares(rows: Iterable[tuple[str, Mapping[str, int]]]) -> str:
    """HTML with a line for each name, which shows its pairs by label as one bar and in words."""
    lines = []
    for name, pairs in rows:
        total = sum(pairs.values())
        bar = "".join(
            f'<i style="flex: {n}; background: {colours.label_colour(each)}"></i>'
            for each, n in pairs.items()
        )
        words = (
            ", ".join(f"{each} {n / total:.0%} ({n:,})" for each, n in pairs.items())
            or "No training pair mentions this."
        )
        lines.append(
            f'<b>{escape(shortened(name, 40))}</b><span class="dx-bar">{bar}</span><span>{escape(words)}</span>'
        )
    return f'<div class="dx-shares dx-large">{"".join(lines)}</div>'


def sides(claim: str, evidence: str, pair: MaskedPair) -> str:
    """A pair's claim and evidence, each given as HTML, under their headings."""
    return "".join(
        f'<div class="dx-side">{side}</div>'
        f'<div class="dx-text dx-{side}{" dx-long" if len(text.original) > _LONG else ""}" dir="auto">{body}</div>'
        for side, body, text in (("claim", claim, pair.claim), ("evidence", evidence, pair.evidence))
    )


def _shades(attention: Importance) -> list[_Shades]:
    """Each side's shades. Punctuation gets none, and squaring leaves the many weak words nearly clear."""
    scored = [
        [(word, score) for word, score in zip(words, scores, strict=True) if any(map(str.isalnum, word.text))]
        for words, scores in zip(attention.read.words, attention.sides, strict=True)
    ]
    strongest = max((score for side in scored for _, score in side), default=0) or 1
    return [[(word.start, word.end, (score / strongest) ** 2) for word, score in side] for side in scored]


def _masked(
    masked: MaskedText, linked: MaskedText, group: str, menu_side: int | None, shades: _Shades
) -> str:
    own, at = {span.start: span for span in masked.spans}, {start: strength for start, _, strength in shades}
    parts: list[str] = []
    position = 0
    for span in linked.spans:
        words, link = masked.words(span), f"dx-{group}r{span.referent}"
        if replaced := own.get(span.start):
            place = "" if menu_side is None else f"{menu_side}:{span.start}"
            parts.append(_with_shades(masked.before(replaced, position), position, shades))
            parts.append(_attended(chip(replaced.tag, words, link, place), at.get(span.start, 0)))
            parts.append(replaced.stop)
        else:
            parts.append(_with_shades(masked.original[position : span.start], position, shades))
            parts.append(_unmasked(span, _with_shades(words, span.start, shades), link))
        position = span.end
    return "".join(parts) + _with_shades(masked.original[position:], position, shades)


def _with_shades(text: str, offset: int, shades: _Shades) -> str:
    """A slice of a side's text as HTML. `offset` is where it starts in that side."""
    parts, position = list[str](), 0
    for start, end, strength in shades:
        start, end = max(start - offset, position), min(end - offset, len(text))
        if start < end:
            parts += escape(text[position:start]), _attended(escape(text[start:end]), strength)
            position = end
    return "".join(parts) + escape(text[position:])


def _attended(html: str, strength: float) -> str:
    shade = f"{colours.FOR}{round(140 * strength):02x}"
    return f'<span class="dx-attended" style="--shade: {shade}">{html}</span>' if strength else html


def _unmasked(span: Span, html: str, link: str) -> str:
    style = f"--colour: {colours.tag_colour(span.entity_type)}"
    return f'<span class="{link}{" dx-name" if span.entity_type else ""}" style="{style}">{html}</span>'


def _shaded(text: MaskedText, words: Sequence[Word], first: int, importance: Importance, full: float) -> str:
    """One side's words, of which the first has the place `first` in the pair. A score of `full` has the deepest shade."""
    parts: list[str] = []
    position = 0
    for place, word in enumerate(words, first):
        score = float(importance.scores[place])
        strength = 0 if importance.is_flat else abs(score) / full
        shade = f"--shade: {colours.FOR if score >= 0 else colours.AWAY}{round(165 * strength):02x}"
        kinds = "dx-token dx-tag" if word.span else "dx-token"
        if score <= -NOTICEABLE:
            kinds += " dx-against"
        tip = f"{shortened(text.words(word.span), 120)}: {score:z.2f}" if word.span else f"{score:z.2f}"
        if gainer := importance.gained_by(place):
            tip += f". Without it, “{gainer}” gains"
        focus = ' tabindex="0"' if word.span else ""
        token = f'<span class="{kinds}" style="{shade}" data-tip="{escape(tip)}"{focus}>{escape(word.text)}</span>'
        gap = text.original[position : word.start]
        parts += '<span class="dx-unread"> […] </span>' if gap.strip() else escape(gap), token
        position = word.end
    if text.original[position:].strip():
        parts.append('<span class="dx-unread"> […]</span>')
    return "".join(parts)
