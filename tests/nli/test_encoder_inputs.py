"""What a pretrained encoder is given, and where it comes from."""

import pytest

from delex import DelexError
from delex.language.annotation import annotate
from delex.language.encoder import pretrained
from delex.masking.policy import LEX, OANER, OANER_SS, PRESETS
from delex.nli.pretrained.adapter_input import tokenize_nearest
from delex.training.plan import input_format_for

FILLER = "The weather stayed dry all through the spring. " * 8


def test_long_evidence_is_read_where_it_is_nearest_the_claim_under_every_masking():
    wanted = "Lena Okafor won the race.", "She was born in Lagos."
    pair = annotate("Okafor, born in Lagos, won a race.", f"{FILLER}{wanted[0]} {FILLER}{wanted[1]} {FILLER}")
    for policy in PRESETS.values():
        tokenized = tokenize_nearest(input_format_for(policy, evidence_tokens=14), pair)
        (cut,) = tokenized.cuts
        assert [pair.evidence.text[start:end] for start, end in cut.passages] == list(wanted)
        assert (cut.read, cut.total) == (12, 228)
    assert tokenize_nearest(input_format_for(OANER, evidence_tokens=14), pair).texts()[1] == (
        "Person A won the race. She was born in Location B."
    )


def test_the_sentences_that_are_read_do_not_hang_on_the_length_of_a_name():
    def read(name):
        pair = annotate(f"{name} won a race.", f"{name} was born in Lagos. {FILLER}{name} won the race.")
        return tokenize_nearest(input_format_for(OANER, evidence_tokens=11), pair).texts()[1]

    assert read("Lena Okafor") == "Person A was born in Location B. Person A won the race."
    assert read("Lena Maria Adaeze Okafor") == read("Lena Okafor")


def test_a_name_is_not_cut_in_two_where_the_budget_ends():
    pair = annotate("She won.", "The winner was Lena Maria Okafor, who had trained for years.")
    assert tokenize_nearest(input_format_for(LEX, evidence_tokens=4), pair).texts()[1] == (
        "The winner was Lena Maria Okafor"
    )


@pytest.mark.parametrize(("budget", "read"), [(3, "The weather stayed"), (0, "")])
def test_a_sentence_longer_than_the_budget_is_read_from_its_start(budget, read):
    tokenized = tokenize_nearest(
        input_format_for(OANER, evidence_tokens=budget), annotate("It was dry.", FILLER)
    )
    assert tokenized.texts()[1] == read


def test_tags_are_letters_for_the_encoder_and_stay_so_when_a_word_is_deleted():
    pair = annotate("Lena Okafor has a dog.", "Peter Novak has a dog and a car.")
    tokenized = tokenize_nearest(input_format_for(OANER_SS), pair)
    claim, evidence = tokenized.texts()
    assert (claim[:8], claim[-11:]) == ("Person A", "a animal C.")
    assert (evidence[:8], evidence[-26:]) == ("Person D", "a animal C and a artifact.")
    assert tokenized.words[0][0].text == "person-c1"
    assert tokenized.keeping([False] + [True] * 20).texts()[1] == evidence


def test_the_base_is_taken_from_the_folder_in_the_setting(tmp_path, monkeypatch):
    monkeypatch.setenv(pretrained.SETTING, str(tmp_path))
    with pytest.raises(DelexError, match=r"has no config\.json"):
        pretrained.base_folder()
    for name in pretrained._FILES:
        (tmp_path / name).touch()
    assert pretrained.base_folder() == tmp_path
