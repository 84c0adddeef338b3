import pytest

from delex.language.annotation import annotate
from delex.masking.entities import Correction
from delex.masking.masker import mask_pair
from delex.masking.policy import OANER


@pytest.mark.parametrize(
    "texts", [("No one came.", "Only one man came."), ("Only one man came.", "No one came.")]
)
def test_added_words_get_their_type_where_the_recognizer_found_only_some(texts):
    masked = mask_pair(annotate(*texts), OANER, [Correction("type", "one", "number")])
    assert [masked.claim.text, masked.evidence.text] == [text.replace("one", "number-c1") for text in texts]
