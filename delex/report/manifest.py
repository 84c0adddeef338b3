"""The parts of a manifest: what a folder of findings was computed from."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from delex import __version__
from delex.corpora.corpus import Corpus
from delex.language.annotation import annotator_fingerprint
from delex.masking.masker import MASKER_VERSION
from delex.nli.interface import NLIModel

NAME = "manifest.json"


def of_corpus(corpus: Corpus) -> dict[str, Any]:
    return {"name": corpus.name, "rows": len(corpus), "checksum": corpus.checksum}


def of_model(model: NLIModel) -> dict[str, Any]:
    """A model's entry in a manifest. A file of predictions has neither a policy nor a card."""
    policy, card = asdict(model.policy) if model.runs else None, model.card and asdict(model.card)
    return {"name": model.name, "policy": policy, "card": card}


def text(format_version: int, fields: Mapping[str, Any]) -> str:
    """The manifest, with the versions of all that computed the findings."""
    versions = {"delex": __version__, "masker": MASKER_VERSION, "annotator": annotator_fingerprint()}
    whole = {"format_version": format_version, **fields, "versions": versions}
    return json.dumps(whole, indent=2, ensure_ascii=False) + "\n"
