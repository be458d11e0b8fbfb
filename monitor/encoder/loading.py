"""Opening a pretrained model by hub name or folder."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import structlog
import tokenizers
import torch
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError
from safetensors.torch import load_file

from monitor.encoder.bert import Bert, is_plain_bert
from monitor.encoder.devices import pick_device
from monitor.encoder.tokens import Tokenizer, with_offsets, word_by_word
from monitor.errors import UserError
from monitor.settings.encoder import DEFAULT_ENCODER, DEFAULT_LAYERS, EncoderSettings

log = structlog.get_logger()

# One word for every drug: names say little about harm, and cost several tokens each.
DEFAULT_MASKS = {"drugs": "medication"}


@dataclass(frozen=True)
class Pretrained:
    """A model cut to the layers used, still in fp32 on the CPU, in the form that suits `device`.

    `masks` maps a set of mentions to the word that stands in for them.
    """

    network: torch.nn.Module
    tokenizer: Tokenizer
    width: int
    masks: dict[str, str]
    device: torch.device

    def fingerprint(self) -> str:
        """The same for the same weights, depth and masks, under whatever name or folder they came."""
        digest = hashlib.sha256(json.dumps(self.masks, sort_keys=True).encode())
        for name, weights in sorted(self.network.named_parameters()):
            digest.update(name.encode() + weights.detach().flatten()[:1024].numpy().tobytes())
        return digest.hexdigest()[:16]


def load_pretrained(settings: EncoderSettings) -> Pretrained:
    """A cached model opens without touching the network. Raises UserError with the remedy."""
    device = pick_device(settings)
    try:
        opened = _open_bert(settings) if device.type == "cpu" else None
        network, tokenizer, width = opened or _open_any(settings, device)
        masks = _find(settings.model, "masks.json")
        stand_ins = json.loads(masks.read_bytes()) if masks else DEFAULT_MASKS
    except UserError:
        raise
    except Exception as error:  # For a damaged file, tokenizers raises nothing narrower.
        raise UserError(
            f"Cannot load the encoder {settings.model!r}: {_why(settings.model, error)}"
        ) from error
    return Pretrained(network.eval().requires_grad_(False), tokenizer, width, stand_ins, device)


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


def _find(model: str, name: str) -> Path | None:
    path = Path(model, name) if Path(model).is_dir() else try_to_load_from_cache(model, name)
    return Path(path) if isinstance(path, str | Path) and Path(path).is_file() else None


def _open_bert(settings: EncoderSettings) -> tuple[Bert, Tokenizer, int] | None:
    """A plain BERT whose files are at hand, without importing transformers; None for anything else."""
    files = [_find(settings.model, name) for name in ("config.json", "model.safetensors", "tokenizer.json")]
    config_file, weights_file, tokenizer_file = files
    if not (config_file and weights_file and tokenizer_file):
        return None
    config = json.loads(config_file.read_bytes())
    if not is_plain_bert(config):
        return None
    backend = tokenizers.Tokenizer.from_file(str(tokenizer_file))
    first, last, unknown = map(backend.token_to_id, ("[CLS]", "[SEP]", "[UNK]"))
    if first is None or last is None or unknown is None:
        return None
    tokenizer = Tokenizer(with_offsets(backend), first, last, unknown, _limit(config))
    weights = {
        name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias"): weight
        for name, weight in load_file(weights_file).items()
    }
    config["num_hidden_layers"] = _depth(settings, config["num_hidden_layers"])
    return _bert(config, weights), tokenizer, config["hidden_size"]


def _open_any(settings: EncoderSettings, device: torch.device) -> tuple[torch.nn.Module, Tokenizer, int]:
    import transformers

    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    try:
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        network, words = _from_pretrained(settings, cached=True)
    except OSError:
        log.info("downloading the encoder", model=settings.model)
        transformers.logging.enable_progress_bar()  # type: ignore[no-untyped-call]
        network, words = _from_pretrained(settings, cached=False)
    network.pooler = None
    config, width = network.config.to_dict(), network.config.hidden_size
    split = with_offsets(words.backend_tokenizer) if words.is_fast else word_by_word(words)
    if words.cls_token_id is None or words.sep_token_id is None:
        raise UserError(f"{settings.model} is not a BERT-family encoder. Set encoder.model to one that is.")
    tokenizer = Tokenizer(split, words.cls_token_id, words.sep_token_id, words.unk_token_id, _limit(config))
    if device.type == "cpu" and is_plain_bert(config):
        network = _bert(config, network.state_dict())
    return network, tokenizer, width


def _from_pretrained(settings: EncoderSettings, cached: bool) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    config = AutoConfig.from_pretrained(settings.model, local_files_only=cached)
    config.num_hidden_layers = _depth(settings, config.num_hidden_layers)
    return (
        AutoModel.from_pretrained(
            settings.model, config=config, dtype=torch.float32, local_files_only=cached
        ),
        AutoTokenizer.from_pretrained(settings.model, local_files_only=cached),
    )


def _bert(config: dict[str, Any], weights: dict[str, torch.Tensor]) -> Bert:
    network = Bert(config)
    if missing := network.load_state_dict(weights, strict=False).missing_keys:
        raise ValueError(f"its weights lack {missing[0]}.")
    return network


def _depth(settings: EncoderSettings, layers: int) -> int:
    if settings.layers and settings.layers > layers:
        raise UserError(f"encoder.layers is {settings.layers}, but {settings.model} has only {layers}.")
    return settings.layers or (DEFAULT_LAYERS if settings.model == DEFAULT_ENCODER else layers)


def _limit(config: dict[str, Any]) -> int:
    """RoBERTa keeps two positions for itself; a multiple of 16 leaves room for a GPU's padding."""
    positions: int = config["max_position_embeddings"]
    return (min(positions, 512) - 2) // 16 * 16
