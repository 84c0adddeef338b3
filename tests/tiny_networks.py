"""Small random Hugging Face classifiers, with the habits of the real ones' tokenizers."""

import string

import pytest
import torch

WORDS = ["The", "was", "good", "bad", "near", "the", "Person"]
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.2}
ENCODER = SMALL | {"max_position_embeddings": 128, "intermediate_size": 32}
DEBERTA = ENCODER | {"pooler_hidden_size": 16, "relative_attention": True, "pos_att_type": ["p2c", "c2p"]}
DECODER = ENCODER | {"num_key_value_heads": 2, "head_dim": 8, "pad_token_id": None}
CONFIGS = {
    "deberta-v2": DEBERTA  # as version 3 has it
    | {
        "position_buckets": 32,
        "share_att_key": True,
        "position_biased_input": False,
        "norm_rel_ebd": "layer_norm",
    },
    "deberta": DEBERTA,
    "bert": ENCODER,
    "roberta": ENCODER,
    "convbert": ENCODER | {"embedding_size": 16},
    "longformer": ENCODER | {"attention_window": 8},
    "xlnet": {"d_model": 16, "n_layer": 2, "n_head": 2, "d_head": 8, "d_inner": 32, "initializer_range": 0.2},
    "bart": SMALL
    | {"max_position_embeddings": 128, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}
    | {"decoder_layers": 1, "decoder_attention_heads": 2},
    "gpt2": SMALL | {"max_position_embeddings": 128, "bos_token_id": 0, "eos_token_id": 2},
    "llama": DECODER,
    "gemma3": {
        "text_config": DECODER | {"vocab_size": 140},
        "vision_config": {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
        | {"num_attention_heads": 2, "image_size": 8, "patch_size": 4},
        "mm_tokens_per_image": 4,
    },
}


def word_pieces(folder, **options):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import TokenizersBackend

    pieces = ["<s>", "<pad>", "</s>", "<unk>", *WORDS, *string.printable[:94]]
    pieces += [f"##{letter}" for letter in string.ascii_lowercase]
    backend = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="<unk>"))
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B </s>", [("<s>", 0), ("</s>", 2)]
    )
    special = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    return TokenizersBackend(tokenizer_object=backend, **special | options)


def letters(folder, **options):
    """As GPT-2's: a space is a part of the text, and nothing comes between the two texts."""
    from tokenizers import Tokenizer, models
    from transformers import TokenizersBackend

    pieces = ["<s>", "<pad>", "</s>", "<unk>", *string.printable]
    backend = Tokenizer(models.BPE({piece: n for n, piece in enumerate(pieces)}, [], unk_token="<unk>"))
    return TokenizersBackend(tokenizer_object=backend, eos_token="</s>", unk_token="<unk>", **options)


def without_offsets(folder):
    from transformers import BertweetTokenizer

    pieces = [letter + more for letter in string.ascii_letters + "." for more in ("", "@@")]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    (folder / "bpe.codes").write_text("q z 1\n")
    return BertweetTokenizer(str(folder / "vocab.txt"), str(folder / "bpe.codes"))


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """Makes the folder of a small random network. With no labels, it has no classifier."""

    def make(
        kind="deberta-v2", labels=("contradiction", "entailment", "neutral"), tokenizer=word_pieces, **more
    ):
        from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification

        (folder := tmp_path_factory.mktemp("encoders") / "tiny").mkdir()
        (made := tokenizer(folder)).save_pretrained(folder)
        sizes = CONFIGS[kind] | more | ({} if kind == "gemma3" else {"vocab_size": len(made)})
        config = AutoConfig.for_model(kind, id2label=dict(enumerate(labels or "ab")), **sizes)
        torch.manual_seed(0)
        network = (AutoModelForSequenceClassification if labels else AutoModel).from_config(config)
        network.save_pretrained(folder)
        return folder

    return make
