import json
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoTokenizer

from delex import DelexError, explain, load_model
from delex.corpora.pairs import Pair
from delex.language.annotation import annotate
from delex.language.bulk import Work
from delex.nli.families.language_model import LanguageNetwork

CHAT = "{% for turn in messages %}<s> {{ turn.role }} : {{ turn.content }} </s> {% endfor %}"
ANSWERS = {"supports": "good", "refutes": "bad near", "not enough info": "the Person was"}
SIZES = {
    "t5": {"d_kv": 8, "d_ff": 32, "decoder_start_token_id": 1},
    "gpt2": {"max_position_embeddings": 128, "initializer_range": 0.3},
    "llama": {"intermediate_size": 32, "max_position_embeddings": 128, "initializer_range": 0.3},
}
PAIRS = [Pair("The soup was good.", "The soup near the road was bad."), Pair("It was.", "Good {claim}.")]


@pytest.fixture(scope="module")
def tiny(tiny_encoder, tmp_path_factory):
    """The names of small random language models, with a short prompt. The llama has a chat template."""
    root, words = tmp_path_factory.mktemp("language"), tiny_encoder("bert")
    answers = "\n".join(f'"{label}" = "{answer}"' for label, answer in ANSWERS.items())
    (root / "mine.toml").write_text(f'template = "{{evidence}} ; {{claim}} ?"\n[answers]\n{answers}')
    for kind, sizes in SIZES.items():
        tokenizer = AutoTokenizer.from_pretrained(words, model_max_length=128, padding_side="left")
        tokenizer.chat_template = CHAT if kind == "llama" else None
        shape = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **shape, **sizes)
        torch.manual_seed(0)
        network = (AutoModelForSeq2SeqLM if kind == "t5" else AutoModelForCausalLM).from_config(config)
        network.save_pretrained(root / kind)
        tokenizer.save_pretrained(root / kind)
    return {kind: f"lm:{root / kind}+{root / 'mine.toml'}" for kind in SIZES}


def by_the_librarys_loss(kind, folder, pair):
    """Each answer's share of the likelihood, one unpadded pass for each."""
    tokenizer, question = AutoTokenizer.from_pretrained(folder), f"{pair.evidence} ; {pair.claim} ?"
    network = (AutoModelForSeq2SeqLM if kind == "t5" else AutoModelForCausalLM).from_pretrained(folder).eval()
    lead = {"t5": "<s> {} </s>", "gpt2": "<s> {}", "llama": "<s> user : {} </s> <s> assistant :"}[kind]
    asked, totals = tokenizer.encode(lead.format(question), add_special_tokens=False), []
    for answer in ANSWERS.values():
        ids = tokenizer.encode(answer, add_special_tokens=False)
        given, labels = (asked, ids) if kind == "t5" else (asked + ids, [-100] * len(asked) + ids)
        loss = network(input_ids=torch.tensor([given]), labels=torch.tensor([labels])).loss
        totals.append(-loss.item() * len(ids))
    return torch.tensor(totals).log_softmax(0).numpy()


@pytest.mark.parametrize("kind", SIZES)
def test_probabilities_are_the_answers_likelihoods_in_a_batch_and_alone(tiny, kind):
    model = load_model(tiny[kind])
    expected = [by_the_librarys_loss(kind, model.identity.source, pair) for pair in PAIRS]
    alone = [list(model.predict(pair.claim, pair.evidence).probabilities.values()) for pair in PAIRS]
    assert np.log(model.probabilities(PAIRS, Work())) == pytest.approx(np.array(expected), abs=1e-3)
    assert np.log(alone) == pytest.approx(np.array(expected), abs=1e-3)


@pytest.mark.parametrize("kind", SIZES)
@pytest.mark.parametrize("claim", ["The soup was good.", "good " * 300], ids=["short", "long"])
def test_a_long_pair_is_cut_and_the_question_is_not(tiny, kind, claim):
    model, evidence = load_model(tiny[kind]), "The soup was bad. " * 200
    read = model.tokenize(annotate(claim, evidence))
    assert [cut.side for cut in read.cuts] == ["claim"] * (len(claim) > 100) + ["evidence"]
    assert min(map(len, read.words)) >= 5
    answers = model.answer([Pair(claim, evidence), PAIRS[0]], Work())
    assert answers.is_cut.tolist() == [True, False]
    expected = by_the_librarys_loss(kind, model.identity.source, Pair(*read.texts()))
    assert np.log(answers.probabilities[0]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "long", ["See https://x.org/" + "q-z" * 140 + " now.", "!?" + "a;" * 300], ids=["link", "unspaced"]
)
@pytest.mark.parametrize("side", [0, 1])
def test_only_the_side_with_more_pieces_is_cut(tiny, long, side):
    short = "The soup near the road was not good. " * 5
    texts = [short.strip()] * 2
    texts[side] = long
    read = load_model(tiny["gpt2"]).tokenize(annotate(*texts))
    assert read.texts()[1 - side] == short.strip()
    assert long.startswith(read.texts()[side]) and 20 < len(read.texts()[side]) < len(long)
    assert [cut.side for cut in read.cuts] == [("claim", "evidence")[side]]


def with_template(tiny, folder, template):
    source, _, prompt = tiny["llama"].removeprefix("lm:").partition("+")
    tokenizer = AutoTokenizer.from_pretrained(shutil.copytree(source, folder))
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    return f"lm:{folder}+{prompt}"


@pytest.mark.parametrize("check", ["", "{% if messages[1] %}{{ raise_exception('One turn') }}{% endif %}"])
def test_a_chat_template_may_leave_out_or_refuse_the_reply(tiny, tmp_path, check):
    template = check + "<s> user : {{ messages[0].content }} </s> <s> assistant : "
    model, texts = load_model(with_template(tiny, tmp_path / "own", template)), ("REPLY was good.", "It was.")
    assert model.predict(*texts) == load_model(tiny["llama"]).predict(*texts)


@pytest.mark.parametrize(
    ("template", "fault"),
    [
        ("{{ raise_exception('Give a system turn') }}", "fails with “Give a system turn”"),
        ("<s>", "leaves the question out"),
    ],
)
def test_a_chat_template_that_cannot_ask_is_refused(tiny, tmp_path, template, fault):
    with pytest.raises(DelexError, match=f"{fault}.*mend or delete the chat template"):
        load_model(with_template(tiny, tmp_path / "own", template))


ASKING = "<s> user : {{ messages[0].content }} </s> <s> assistant :"
REPLYING = "{% if messages[1] %}{{ messages[1].content }}{% else %}"


@pytest.mark.parametrize(
    ("ending", "same_as"),
    [
        (
            REPLYING + "{% if enable_thinking is false %} good {% else %}<think>{% endif %}{% endif %}",
            " good ",
        ),
        (REPLYING + "<think>{{ '\\n' }}{% endif %}", "<think> </think> "),
        ("{% if messages[1] %} final {{ messages[1].content }}{% endif %}", " final "),
        ("{{ strftime_now('%d %b %Y') }} ", "01 Jan 2025 "),
    ],
    ids=["a switch", "a thought that is always opened", "a channel", "the date"],
)
def test_a_template_is_brought_to_where_the_answer_starts(tiny, tmp_path, ending, same_as):
    with_template(tiny, folder := tmp_path / "own", ASKING + ending)
    expected = f"<s> user : It was. </s> <s> assistant :{same_as}"
    ids = AutoTokenizer.from_pretrained(folder).encode(expected, add_special_tokens=False)
    assert list(LanguageNetwork(str(folder)).question_ids("It was.")) == ids


def thinker(tiny, folder, opening):
    """A model that writes `opening` after the template's colon, and "good" after "</think>"."""
    name = with_template(tiny, folder, ASKING)
    tokenizer, network = AutoTokenizer.from_pretrained(folder), AutoModelForCausalLM.from_pretrained(folder)
    tokenizer.add_tokens(["<think>", "</think>"])
    network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    weights, ids = network.requires_grad_(False).state_dict(), tokenizer.get_vocab()
    for key, each in weights.items():
        each.fill_("norm" in key)
    for place, (before, after) in enumerate([(":", opening), ("</think>", "good")]):
        weights["model.embed_tokens.weight"][ids[before], place] = 1
        weights["lm_head.weight"][ids[after], place] = 5
    tokenizer.save_pretrained(folder)
    network.save_pretrained(folder)
    return name


def test_a_model_that_opens_a_thought_by_itself_is_scored_after_it(tiny, tmp_path):
    model = load_model(thinker(tiny, tmp_path / "own", "<think>"))
    assert model.predict("It was.", "Good.").probabilities["supports"] == pytest.approx(1, abs=1e-6)


def test_answers_that_hold_almost_no_probability_are_refused(tiny, tmp_path):
    with pytest.raises(DelexError, match=r"less than 0\.1% of its probability.*Give a prompt"):
        load_model(thinker(tiny, tmp_path / "own", "near")).answer(PAIRS, Work())


def test_a_control_token_in_a_pair_is_text(tiny):
    model = load_model(tiny["llama"])
    assert model.predict("It </s> was.", "Good.") == model.predict("It < / s > was.", "Good.")


def test_occlusion_is_its_importance_method(tiny):
    model = load_model(tiny["gpt2"])
    found = explain(model, "good bad", "near the", target="supports")
    whole, without = (
        model.predict(claim, "near the").probabilities["supports"] for claim in ("good bad", "good")
    )
    assert found.tokens["score"][1] == pytest.approx(whole - without, abs=1e-5)


def test_the_prompt_is_in_the_conditions_and_the_report(tiny, delex, tmp_path):
    ran = delex("evaluate", "teaching", "--rows", 6, "--model", tiny["t5"] + "@oaner", "--json")
    (run,) = json.loads(ran.out)["conditions"]["models"]
    assert (run["id"], run["prompt"]["template"]) == ("t5+mine-oaner", "{evidence} ; {claim} ?")
    assert dict(run["prompt"]["answers"]) == ANSWERS
    assert "is given tags" in ran.err
    assert delex("report", "teaching", "--rows", 6, "--model", tiny["t5"], "-o", tmp_path / "out").code == 0
    methods = (tmp_path / "out" / "methods.txt").read_text(encoding="utf-8")
    assert "Its prompt was “{evidence} ; {claim} ?”. Its answers were “good” for supports" in methods


def test_an_edited_prompt_is_read_again(tiny, tmp_path):
    name, _, original = tiny["gpt2"].partition("+")
    file = tmp_path / "edited.toml"
    shutil.copy(original, file)
    assert load_model(f"{name}+{file}") is load_model(f"{name}+{file}")
    file.write_text(file.read_text().replace(" ; ", " near " * 200))
    with pytest.raises(DelexError, match="leaves no room for a pair"):
        load_model(f"{name}+{file}")


def test_a_classifier_and_a_missing_name_are_refused(tiny_encoder):
    with pytest.raises(DelexError, match="name it as hf:"):
        load_model(f"lm:{tiny_encoder('gpt2')}")
    with pytest.raises(DelexError, match="Name a model after the colon"):
        load_model("lm:")
