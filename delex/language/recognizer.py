"""Run spaCy, and copy what it finds into plain tokens."""

from collections.abc import Sequence
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex
from thinc.api import Model, NumpyOps

from delex.language.casing import recase
from delex.language.lexicon import LONGEST_PHRASE, Lexicon, lexicon
from delex.language.markup import with_markup
from delex.language.pipeline import loaded_pipeline
from delex.language.spelling import respell
from delex.language.tokens import Token

# Where spaCy keeps two things in one token: "U.S.-led", "1990–1995", "Obama(D)", "Ann|Bo", "-The", "Norway-".
_MORE_INFIXES = (r"(?<=\.)-(?=\w)", r"[–—()\[\]\"“”;|•]", r"(?<=[^\W\d]{2})[?!](?=\w)")
_MORE_PREFIXES = (r"-(?=[^\W\d])", r"[|•]")
_MORE_SUFFIXES = (r"(?<=[^\W\d])-", r"[|•]")


class Recognizer:
    """A spaCy pipeline whose memory does not grow with use. For one thread at a time."""

    def __init__(self, nlp: Language, words: Lexicon) -> None:
        infixes = [*(nlp.Defaults.infixes or ()), *_MORE_INFIXES]
        nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer  # type: ignore[union-attr]
        prefixes = [*(nlp.Defaults.prefixes or ()), *_MORE_PREFIXES]
        nlp.tokenizer.prefix_search = compile_prefix_regex(prefixes).search  # type: ignore[union-attr]
        suffixes = [*(nlp.Defaults.suffixes or ()), *_MORE_SUFFIXES]
        nlp.tokenizer.suffix_search = compile_suffix_regex(suffixes).search  # type: ignore[union-attr]
        # NumPy's matrix product annotates a third faster than the BLIS that spaCy defaults to.
        ops = NumpyOps(use_blis=False)
        for _, component in nlp.pipeline:
            if isinstance(model := getattr(component, "model", None), Model):
                for layer in model.walk():
                    layer.ops = ops
        self._nlp = nlp
        self._lexicon = words

    def read(self, texts: Sequence[str], with_entities: bool = False) -> list[list[Token]]:
        """Each text's tokens, parsed. They have the pipeline's own entities only if asked for."""
        spelt = list(map(respell, texts))
        recased = [recase(each.text, self._lexicon) for each in spelt]
        with self._nlp.memory_zone():  # outside one, spaCy keeps every new word for good
            docs = self._nlp.pipe(recased, disable=[] if with_entities else ["ner"])
            return list(map(self._tokens, texts, (each.offsets for each in spelt), docs))

    def words(self, text: str) -> list[tuple[int, str]]:
        """Split a text as `read` does, without parsing it. Each word comes with its offset."""
        return [(word.idx, word.text) for word in self._nlp.tokenizer(text) if not word.is_space]

    def _tokens(self, text: str, offsets: Sequence[int], doc: Doc) -> list[Token]:
        words = [word for word in doc if not word.is_space]
        place = {word.i: index for index, word in enumerate(words)}
        cased = [word.text for word in words]
        tokens = [
            Token(
                text[offsets[word.idx] : offsets[word.idx + len(form)]],
                offsets[word.idx],
                form,
                word.lemma_,
                word.pos_,
                word.dep_,
                place.get(word.head.i, index),
                bool(word.is_sent_start),
                word.ent_type_,
                word.ent_iob_ == "B",
                self._lexicon.usage(form),
                kind,
                confidence=float(bool(word.ent_type_)),
            )
            for index, (word, form, kind) in enumerate(zip(words, cased, self._kinds(cased), strict=True))
        ]
        return with_markup(text, tokens)

    def _kinds(self, words: list[str]) -> list[str]:
        """The kind of the longest known name that each word is part of."""
        kinds = [""] * len(words)
        for start, word in enumerate(words):
            if kinds[start] or not word[0].isupper():
                continue
            for stop in range(min(start + LONGEST_PHRASE, len(words)), start, -1):
                if kind := self._lexicon.kinds.get(" ".join(words[start:stop]).lower()):
                    kinds[start:stop] = [kind] * (stop - start)
                    break
        return kinds


@cache
def recognizer() -> Recognizer:
    return Recognizer(loaded_pipeline(), lexicon())
