import shutil
from pathlib import Path

import pytest

from delex import masking
from delex.corpora.pairs import Pair
from delex.language import annotation
from delex.language.bulk import Work
from delex.masking.policy import OANER
from delex.training.plan import input_format_for
from rebuild.experiments import encodings


@pytest.mark.parametrize(
    ("module", "changed"), [(masking, "detection/titles.py"), (annotation, "wordnet/supersenses.py")]
)
def test_a_change_to_any_file_of_the_masker_or_annotator_makes_encodings_stale(
    module, changed, home, tmp_path, monkeypatch
):
    def stored():
        annotation.annotator_fingerprint.cache_clear()
        encodings.cached_encodings(input_format_for(OANER), [Pair("Ada won.", "Ada lost.")], Work())
        annotation.annotator_fingerprint.cache_clear()
        return len(list((home / "encodings").iterdir()))

    copy = shutil.copytree(Path(module.__file__).parent, tmp_path / "code")
    monkeypatch.setattr(module, "__file__", str(copy / Path(module.__file__).name))
    assert stored() == stored() == 1
    (copy / changed).write_text("# changed")
    assert stored() == 2
