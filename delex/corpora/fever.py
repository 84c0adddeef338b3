"""Build FEVER's pairs from its published claims and Wikipedia pages. docs/data.md has the method."""

import json
import logging
import re
import unicodedata
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer

from delex import paths
from delex.progress import Progress

Claim = dict[str, Any]
Pointer = tuple[str, int]  # a page and a line of it

_STANCES = {"SUPPORTS": "agree", "REFUTES": "disagree"}
_BANDS = (1, 2, 3, 5)  # lists of 1, 2, 3, 4 to 5, and more sentences
_CAPITALISED = re.compile(r"\b(?!(?:The|There|American)\b)[A-Z][^\W\d]{2,}")
_AT_ONCE = 200


def extract_sentences(claims_files: list[Path], pages_file: Path, out: Path, progress: Progress) -> None:
    """Write the sentences of every page that these claims point to."""
    titles = {title for file in claims_files for claim in _read(file) for title, _ in _pointers(claim)}
    with paths.staged(out) as draft:
        draft.write_text(json.dumps(_sentences(pages_file, titles, progress)), "utf-8")


def build_fever(claims_file: Path, sentences_file: Path, out: Path, progress: Progress) -> None:
    """Write a split's pairs. `sentences_file` is from `extract_sentences`."""
    published = _read(claims_file)
    pointers = [_pointers(claim) for claim in published]
    sentences = {(title, line): text for title, line, text in json.loads(sentences_file.read_bytes())}
    claims = [
        {
            "id": claim["id"],
            "claim": _clean(claim["claim"]),
            "label": claim["label"],
            "stance": _STANCES.get(claim["label"]),
            "evidence": list(dict.fromkeys(filter(None, map(sentences.get, own)))),
        }
        for claim, own in zip(published, pointers, strict=True)
    ]
    gold = [claim for claim in claims if claim["stance"] and claim["evidence"]]
    lacking = [claim for claim in claims if not claim["stance"]]
    random = np.random.default_rng(0)
    lacking = [lacking[index] for index in random.permutation(len(lacking))]
    half = len(lacking) // 2
    for claim, lender in zip(lacking[:half], _nearest(lacking[:half], gold, progress), strict=True):
        claim.update(stance="discuss", evidence=gold[lender]["evidence"])
    for claim in lacking[half:]:
        claim.update(stance="unrelated", evidence=_unrelated(claim, gold, random))
    if left_out := sum(not claim["evidence"] for claim in claims):
        logging.getLogger(__name__).warning("Claims left out, with no evidence text: %d.", left_out)
    with paths.staged(out) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(claim, ensure_ascii=False) + "\n" for claim in claims if claim["evidence"])


def _read(claims_file: Path) -> list[Claim]:
    with claims_file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def _pointers(claim: Claim) -> list[Pointer]:
    """The (page, line) of each sentence in any of the claim's evidence sets.

    Each item is [annotation, evidence, page, line].
    """
    return [(_clean(page), line) for items in claim["evidence"] for *_, page, line in items if page]


def _sentences(pages_file: Path, titles: set[str], progress: Progress) -> list[tuple[str, int, str]]:
    """Read the (page, line, sentence) of every sentence on the pages with these titles.

    A page's `lines` are "number<tab>sentence<tab>links…", one a line.
    """
    sentences = []
    with zipfile.ZipFile(pages_file) as archive:
        parts = [name for name in archive.namelist() if PurePosixPath(name).match("wiki-*.jsonl")]
        for done, part in enumerate(parts, 1):
            with archive.open(part) as file:
                for page in map(json.loads, file):
                    if (title := _clean(page["id"])) in titles:
                        for number, sentence in re.findall(r"(?m)^(\d+)\t([^\t\n]*)", page["lines"]):
                            sentences.append((title, int(number), _clean(sentence)))
            progress("Reading Wikipedia's pages", done, len(parts))
    return sentences


def _nearest(claims: list[Claim], gold: list[Claim], progress: Progress) -> NDArray[np.intp]:
    """For each claim, choose a gold claim to borrow evidence from: near in words, and as long as gold evidence is."""
    if not claims:
        return np.array([], np.intp)
    wordings, evidence = [g["claim"] for g in gold], [" ".join(g["evidence"]) for g in gold]
    vectorizer = TfidfVectorizer(dtype=np.float32).fit(wordings + evidence)
    lenders = (vectorizer.transform(wordings) + vectorizer.transform(evidence)).T.tocsr()
    hashes = np.array([hash(wording.casefold()) for wording in wordings])
    band = np.unique(np.searchsorted(_BANDS, [len(g["evidence"]) for g in gold]), return_inverse=True)[1]
    members = [np.flatnonzero(band == number) for number in range(band.max() + 1)]

    best, nearness = [], []  # for each claim and band
    for start in range(0, len(claims), _AT_ONCE):
        texts = [claim["claim"] for claim in claims[start : start + _AT_ONCE]]
        cosines = (vectorizer.transform(texts) @ lenders).toarray()
        cosines[np.array([hash(text.casefold()) for text in texts])[:, None] == hashes] = -np.inf
        best.append(np.stack([rows[cosines[:, rows].argmax(1)] for rows in members], 1))
        nearness.append(np.take_along_axis(cosines, best[-1], 1))
        progress("Finding evidence for unverifiable claims", start + len(texts), len(claims))

    # Each band gets a bonus, tuned until it is chosen as often as gold evidence is in it.
    scores, shares = np.concatenate(nearness), np.bincount(band) / len(band)
    offsets = np.zeros(len(shares))
    for step in np.geomspace(0.5, 0.01, 300):
        chosen = np.bincount((scores + offsets).argmax(1), minlength=len(shares)) / len(scores)
        offsets += step * (shares - chosen)
    return np.asarray(np.concatenate(best)[np.arange(len(scores)), (scores + offsets).argmax(1)])


def _unrelated(claim: Claim, gold: list[Claim], random: np.random.Generator) -> list[str]:
    names, start = set(_CAPITALISED.findall(claim["claim"])), random.integers(len(gold))
    lists = (gold[(start + step) % len(gold)]["evidence"] for step in range(len(gold)))
    return next((texts for texts in lists if names.isdisjoint(_CAPITALISED.findall(" ".join(texts)))), [])


def _clean(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
