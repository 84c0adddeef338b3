"""Edited text is annotated afresh, and is not worth keeping."""

from collections.abc import Iterable
from dataclasses import replace

from delex.language.annotation_cache import MemoryStore, Store
from delex.language.bulk import Work


def scratch(work: Work) -> Work:
    """Work that reads the annotations which are already stored, and holds new ones only while it lives."""
    return replace(work, store=_Overlay(work.store))


class _Overlay(MemoryStore):
    def __init__(self, under: Store) -> None:
        super().__init__()
        self._under = under

    def get(self, texts: Iterable[str]) -> dict[str, bytes]:
        texts = list(texts)
        return self._under.get(texts) | super().get(texts)
