"""Opening a pretrained model by hub name or folder."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog
import tokenizers
import torch
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from msgspec.structs import replace
from safetensors import safe_open

from monitor.encoder.bert import Bert, is_plain_bert
from monitor.encoder.devices import pick_device
from monitor.encoder.spec import MULTILINGUAL, PINNED, EncoderSpec
from monitor.encoder.tokens import Tokenizer, with_offsets, word_by_word
from monitor.errors import UserError
from monitor.settings.encoder import DEFAULT_ENCODER, DEFAULT_LAYERS, EncoderSettings

log = structlog.get_logger()

# One word for every drug: names say little about harm, and cost several tokens each.
DEFAULT_MASKS = {"drugs": "medication"}
_NOT_HERE = (
    "this machine has no whole copy of it in safetensors. Set encoder.model to it, or copy its folder here, "
    "or train the model again."
)


@dataclass(frozen=True)
class Pretrained:
    """A model cut to the layers used, still in fp32 on the CPU, in the form that suits `device`."""

    network: torch.nn.Module
    tokenizer: Tokenizer
    width: int
    spec: EncoderSpec
    device: torch.device


def configured(settings: EncoderSettings) -> EncoderSpec:
    """What the settings ask for. Its masks and fingerprint are known only once it is open."""
    layers = settings.layers or (DEFAULT_LAYERS if settings.model == DEFAULT_ENCODER else None)
    return EncoderSpec(settings.model, _revision(settings.model), layers)


def load_pretrained(settings: EncoderSettings, named: EncoderSpec | None = None) -> Pretrained:
    """The configured model, or the one named. Raises UserError with the remedy.

    A cached model opens without touching the network. A name may come from anyone who can write to the
    broker: unless it is pinned or configured, it is never downloaded, and opens only from safetensors.
    """
    device, own = pick_device(settings), configured(settings)
    spec = replace(named, revision=named.revision or _revision(named.model)) if named else own
    trusted = (spec.model, spec.revision) in {(own.model, own.revision), *PINNED.items()}
    try:
        opened = _open_bert(spec) if device.type == "cpu" else None
        network, tokenizer, width = opened or _open_any(spec, device, trusted)
        file = _find(spec, "masks.json")
        masks = json.loads(file.read_bytes()) if file else DEFAULT_MASKS
    except UserError:
        raise
    except Exception as error:  # For a damaged file, tokenizers raises nothing narrower.
        why = _why(spec.model, error) if trusted else _NOT_HERE
        raise UserError(f"Cannot load the encoder {spec.model!r}: {why}") from error
    masks = masks if spec.masks is None else spec.masks
    fingerprint = _fingerprint(network, masks)
    if named and named.fingerprint != fingerprint:
        raise UserError(f"The weights of {spec.model!r} have changed since. Put them back, or train again.")
    model = str(Path(spec.model).absolute()) if Path(spec.model).is_dir() else spec.model
    spec = EncoderSpec(model, spec.revision or _revision(model), spec.layers, masks, fingerprint)
    return Pretrained(network.eval().requires_grad_(False), tokenizer, width, spec, device)


def _fingerprint(network: torch.nn.Module, masks: dict[str, str]) -> str:
    digest = hashlib.sha256(json.dumps(masks, sort_keys=True).encode())
    for name, weights in sorted(network.named_parameters()):
        digest.update(name.encode() + weights.detach().flatten()[:1024].numpy().tobytes())
    return digest.hexdigest()[:16]


def _revision(model: str) -> str | None:
    """The pinned commit, else the one in the cache. A folder has none."""
    if model in PINNED:
        return PINNED[model]
    try:
        config = try_to_load_from_cache(model, "config.json")
    except (HFValidationError, OSError):
        return None
    return Path(config).parent.name if isinstance(config, str) and not Path(model).is_dir() else None


def _why(model: str, error: Exception) -> str:
    """The cause and the remedy."""
    cause = str(error).partition("\n")[0].partition(". ")[0].rstrip(".") or type(error).__name__
    if Path(model).is_dir():
        return f"{cause}. The folder must hold a BERT-family model's configuration, weights and tokenizer."
    if isinstance(error, HFValidationError):
        return "there is no such folder, and it is no hub name. Check encoder.model."
    return (
        f"{cause}. Check encoder.model, and that huggingface.co can be reached. With no network, run any "
        "command once on a machine that has one, and copy its ~/.cache/huggingface folder (or HF_HOME) here."
    )


def _find(spec: EncoderSpec, name: str) -> Path | None:
    """The file, if it is on this machine."""
    path: object = Path(spec.model, name)
    if not Path(spec.model).is_dir():
        path = try_to_load_from_cache(spec.model, name, revision=spec.revision)
    return Path(path) if isinstance(path, str | Path) and Path(path).is_file() else None


def _open_bert(spec: EncoderSpec) -> tuple[Bert, Tokenizer, int] | None:
    """A plain BERT whose files are at hand, without importing transformers; None for anything else."""
    files = [_find(spec, name) for name in ("config.json", "model.safetensors", "tokenizer.json")]
    config_file, weights_file, tokenizer_file = files
    if not (config_file and weights_file and tokenizer_file):
        return None
    config = json.loads(config_file.read_bytes())
    # Some RoBERTas, such as BERTweet, split words in ways that only transformers knows.
    roberta = config.get("model_type") == "roberta"
    if not is_plain_bert(config) or (roberta and spec.model not in PINNED):
        return None
    backend = tokenizers.Tokenizer.from_file(str(tokenizer_file))
    # The multilingual student is a BERT with the vocabulary of a RoBERTa.
    like_roberta = roberta or spec.model == MULTILINGUAL
    marks = ("<s>", "</s>", "<unk>") if like_roberta else ("[CLS]", "[SEP]", "[UNK]")
    first, last, unknown = map(backend.token_to_id, marks)
    if first is None or last is None or unknown is None:
        return None
    tokenizer = Tokenizer(with_offsets(backend), first, last, unknown, _limit(config))
    config["num_hidden_layers"] = _depth(spec, config["num_hidden_layers"])
    # A file that is mapped into memory must not change, and one in a user's folder might.
    access = "pread" if Path(spec.model).is_dir() else "mmap"
    return _read_bert(config, weights_file, access), tokenizer, config["hidden_size"]


def _read_bert(config: dict[str, Any], file: Path, access: str) -> Bert:
    """Of the large table of words, only the rows in use are ever read from a mapped file.

    The layers have a mapping of their own, so that their memory is returned once int8 has replaced them.
    """
    with safe_open(file, "pt", backend=access) as table, safe_open(file, "pt", backend=access) as layers:
        prefix = config["model_type"] + "."
        stored = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): name
            for name in table.keys()  # noqa: SIM118
        }
        return _bert(
            config, lambda name: (table if "embeddings" in name else layers).get_tensor(stored[name])
        )


def _open_any(
    spec: EncoderSpec, device: torch.device, trusted: bool
) -> tuple[torch.nn.Module, Tokenizer, int]:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        network, words = _from_pretrained(spec, cached=True, trusted=trusted)
    except (OSError, ValueError):
        if not trusted or Path(spec.model).is_dir():
            raise
        log.info("downloading the encoder", model=spec.model)
        transformers.logging.enable_progress_bar()  # type: ignore[no-untyped-call]
        network, words = _from_pretrained(spec, cached=False, trusted=trusted)
    network.pooler = None
    config, width = network.config.to_dict(), network.config.hidden_size
    split = with_offsets(words.backend_tokenizer) if words.is_fast else word_by_word(words)
    if words.cls_token_id is None or words.sep_token_id is None:
        raise UserError(f"{spec.model} is not a BERT-family encoder. Set encoder.model to one that is.")
    tokenizer = Tokenizer(split, words.cls_token_id, words.sep_token_id, words.unk_token_id, _limit(config))
    if device.type == "cpu" and is_plain_bert(config):
        weights = network.state_dict()
        network = _bert(config, lambda name: weights[name].clone())
    return network, tokenizer, width


def _from_pretrained(spec: EncoderSpec, *, cached: bool, trusted: bool) -> tuple[Any, Any]:
    """The weights come last, so that a download which has them has everything."""
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    source: dict[str, Any] = {
        "revision": spec.revision,
        "local_files_only": cached,
        "trust_remote_code": False,
    }
    config = AutoConfig.from_pretrained(spec.model, **source)
    config.num_hidden_layers = _depth(spec, config.num_hidden_layers)
    words = AutoTokenizer.from_pretrained(spec.model, **source)
    if len(words) < config.vocab_size / 2:  # With no files, transformers makes one of the special tokens.
        raise OSError("its tokenizer's files are missing")
    source |= {"dtype": torch.float32, "use_safetensors": None if trusted else True}
    return AutoModel.from_pretrained(spec.model, config=config, **source), words


def _bert(config: dict[str, Any], weight: Callable[[str], torch.Tensor]) -> Bert:
    """It asks only for the weights that it needs, and takes them over."""
    network = Bert(config)
    try:
        network.load_state_dict({name: weight(name).float() for name in network.state_dict()}, assign=True)
    except KeyError as error:
        raise ValueError(f"its weights lack {error.args[0]}.") from error
    return network


def _depth(spec: EncoderSpec, layers: int) -> int:
    if spec.layers and spec.layers > layers:
        raise UserError(f"encoder.layers is {spec.layers}, but {spec.model} has only {layers}.")
    return spec.layers or layers


def _limit(config: dict[str, Any]) -> int:
    """RoBERTa keeps two positions for itself; a multiple of 16 leaves room for a GPU's padding."""
    positions: int = config["max_position_embeddings"]
    return (min(positions, 512) - 2) // 16 * 16
