import random
import shutil
import string
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from huggingface_hub import try_to_load_from_cache
from safetensors.torch import load_file, save_file

from monitor.concepts.passages import Passage
from monitor.encoder import encoder as encoder_module
from monitor.encoder.adapter import trainable
from monitor.encoder.encoder import Encoder
from monitor.encoder.forward import packed, padded, pooled
from monitor.encoder.loading import load_pretrained
from monitor.encoder.tokens import Tokens
from monitor.errors import UserError
from monitor.settings.encoder import DEFAULT_ENCODER, DEFAULT_LAYERS, EncoderSettings

pytestmark = pytest.mark.encoder
TEXTS = [
    Passage("my mom was diagnosed with cancer", (), ((3, 6), (26, 32))),
    Passage("flu", (), ((0, 3),)),
    Passage("the whole house has had norovirus since Tuesday, and I am next", (), ((24, 33),)),
    Passage("my dad was discharged after pneumonia", (), ()),
]
SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


def encoder(adapters=(), **options):
    settings = EncoderSettings(**{"precision": "fp32", "device": "cpu"} | options)
    return Encoder(load_pretrained(settings), settings, adapters)


def by_transformers(name, text, layer):
    """The same vectors by the library's own classes, one text at a time."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    tokens = tokenizer(text.text, return_tensors="pt", return_offsets_mapping=True)
    offsets = tokens["offset_mapping"][0]
    with torch.no_grad():
        model = transformers.AutoModel.from_pretrained(name)
        states = model(tokens["input_ids"], output_hidden_states=True).hidden_states[layer][0]
    inside = [(offsets[:, 0] < end) & (offsets[:, 1] > start) for start, end in text.spans]
    return torch.stack([states.mean(0), *(states[rows].mean(0) for rows in inside)]).numpy()


@pytest.fixture(scope="module")
def default():
    return encoder()


@pytest.fixture(scope="module")
def folder(default):
    """The default encoder's files."""
    return Path(try_to_load_from_cache(DEFAULT_ENCODER, "config.json", revision=default.spec.revision)).parent


def test_packed_vectors_equal_those_of_transformers(default, folder):
    for text, ours in zip(TEXTS[::2], default.encode(TEXTS)[::2], strict=True):
        np.testing.assert_allclose(ours, by_transformers(folder, text, DEFAULT_LAYERS), atol=1e-4)


def test_weights_open_under_the_names_that_the_first_bert_gave_them(default, folder, tmp_path):
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(folder / name, tmp_path)
    old = {
        "bert." + name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): weights
        for name, weights in load_file(folder / "model.safetensors").items()
    }
    save_file(old, tmp_path / "model.safetensors")
    assert encoder(model=str(tmp_path), layers=DEFAULT_LAYERS).identity == default.identity


def test_the_teachers_encoder_gives_the_vectors_and_the_identity_of_transformers():
    name = "FacebookAI/roberta-base"
    ours = encoder(model=name, layers=2)
    folder = Path(try_to_load_from_cache(name, "config.json", revision=ours.spec.revision)).parent
    np.testing.assert_allclose(ours.encode(TEXTS)[2], by_transformers(folder, TEXTS[2], 2), atol=1e-4)
    assert ours.identity == encoder(model=str(folder), layers=2).identity


def test_packed_batches_have_few_shapes(default):
    with torch.no_grad():
        heights = {len(packed(default.network, [Tokens([7] * size, [])])[0]) for size in range(2, 40)}
    assert heights == {16, 32, 48}


@pytest.mark.parametrize("family", ["bert", "roberta", "mpnet", "distilbert", "electra"])
def test_a_folder_of_any_bert_family_gives_that_models_vectors(family, folder, tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokenizer), **SMALL)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    ours = encoder(model=str(tmp_path)).encode(TEXTS)
    np.testing.assert_allclose(ours[0], by_transformers(tmp_path, TEXTS[0], 2), atol=1e-4)


def test_a_tokenizer_without_offsets_still_finds_each_spans_tokens(tmp_path):
    pieces = [letter + joint for letter in string.ascii_lowercase for joint in ("", "@@")]
    (tmp_path / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    (tmp_path / "bpe.codes").write_text("")
    tokenizer = transformers.BertweetTokenizer(str(tmp_path / "vocab.txt"), str(tmp_path / "bpe.codes"))
    config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=130, **SMALL)
    transformers.RobertaModel(config).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    bertweet = encoder(model=str(tmp_path / "model"))
    (tokens,) = bertweet.tokenizer(TEXTS[:1])
    assert tokenizer.decode(tokens.ids[slice(*tokens.ranges[1])]) == "mom"
    assert bertweet.encode([Passage("long " * 80, (), ((395, 399),))])[0].shape == (2, 32)


def test_a_texts_vectors_do_not_depend_on_its_batch(default):
    together = default.encode(TEXTS)
    for text, matrix in zip(TEXTS, together, strict=True):
        np.testing.assert_allclose(default.encode([text])[0], matrix, atol=1e-4)


def test_every_span_gets_tokens_that_exist(default):
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices("ab 中\u200b!é😷", k=rng.choice([0, 1, 20, 900])))
        spans = tuple(tuple(sorted(rng.choices(range(len(text) + 1), k=2))) for _ in range(3))
        (tokens,) = default.tokenizer([Passage(text, (), spans)])
        assert len(tokens.ids) <= 512
        assert all(0 <= low < high <= len(tokens.ids) for low, high in tokens.ranges)


def test_padding_to_a_gpus_shapes_changes_no_vector(default, folder):
    network = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=DEFAULT_LAYERS)
    tokens = default.tokenizer(TEXTS)
    with torch.no_grad():
        states, origins = padded(network, tokens, 16)
    assert len(states) == 16 * 32
    means = [
        states[first : first + len(text.ids)].mean(0) for first, text in zip(origins, tokens, strict=True)
    ]
    np.testing.assert_allclose(means, [matrix[0] for matrix in default.encode(TEXTS)], atol=1e-4)


def test_a_padded_batch_reads_nothing_back_from_its_device(default, folder):
    """The meta device holds no values, so reading one raises."""
    network = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=1).to("meta")
    assert pooled(network, default.tokenizer(TEXTS)).is_meta


def test_a_batch_too_large_for_the_device_is_split(default, monkeypatch):
    expected = default.encode(TEXTS)

    def one_at_a_time(network, batch):
        if len(batch) > 1:
            raise torch.OutOfMemoryError
        return pooled(network, batch)

    monkeypatch.setattr(encoder_module, "pooled", one_at_a_time)
    np.testing.assert_allclose(np.vstack(default.encode(TEXTS)), np.vstack(expected), atol=1e-4)


def test_a_merged_adapter_gives_the_vectors_that_it_was_trained_with(default):
    before = np.vstack(default.encode(TEXTS))
    with trainable(default.network, 2) as parameters:
        for weight in parameters.values():
            torch.nn.init.normal_(weight, std=0.03)
        attached = np.vstack(default.encode(TEXTS))
    merged = encoder([{name: weight.detach().numpy() for name, weight in parameters.items()}])
    assert np.abs(attached - before).max() > 0.01
    assert merged.identity != default.identity
    np.testing.assert_allclose(np.vstack(merged.encode(TEXTS)), attached, atol=1e-4)
    np.testing.assert_allclose(np.vstack(default.encode(TEXTS)), before, atol=1e-6)


def test_identity_follows_the_depth(default):
    assert encoder(layers=2).identity != default.identity


@pytest.mark.parametrize(
    "options",
    [
        {"precision": "bf16"},
        pytest.param(
            {"device": "cuda", "precision": "auto"},
            marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU"),
        ),
    ],
)
def test_half_precision_keeps_the_vectors(default, options):
    half = encoder(**options)
    exact, rounded = np.vstack(default.encode(TEXTS)), np.vstack(half.encode(TEXTS))
    assert half.identity == default.identity
    assert (np.linalg.norm(exact - rounded, axis=1) / np.linalg.norm(exact, axis=1)).max() < 0.05


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"layers": 40}, "has only 12"),
        ({"device": "abacus"}, "auto or cpu"),
        ({"model": "/no/such"}, "no such folder"),
    ],
)
def test_wrong_settings_name_the_remedy(options, remedy):
    with pytest.raises(UserError, match=remedy):
        encoder(**options)
