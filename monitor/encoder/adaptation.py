"""Masked-language pre-training of an encoder on the user's posts (the first paper's section 4.4)."""

import hashlib
import json
import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from transformers import (
    AddedToken,
    AutoConfig,
    AutoModelForMaskedLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
)
from transformers.utils import logging

from monitor.encoder.spec import PINNED
from monitor.errors import UserError
from monitor.progress import progress

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 300
FORMAT = 1
"""The folder that `monitor adapt` writes. It is an ordinary transformers folder, with the replaced words in
`masks.json`, and the options and losses in `adaptation.json`.
"""
MAX_TOKENS = 128
MASKS = {"person": "HUM_TOK", "drugs": "DRUG_TOK"}
# A new token starts among the words it stands for, so that even a short run leaves it meaningful.
_STANDS_FOR = {"HUM_TOK": "i me you he she someone", "DRUG_TOK": "drug medication medicine pills"}
_IGNORED = -100


@dataclass(frozen=True)
class Schedule:
    """How long and how fast to train."""

    epochs: int = 10
    batch_size: int = 32
    learning_rate: float = 5e-5
    seed: int = 0

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """Every epoch's batches of indices, in random order. Posts of like length go together."""
        random, size, batches = np.random.default_rng(self.seed), self.batch_size, []
        for _ in range(self.epochs):
            order = np.argsort(np.multiply(lengths, random.uniform(0.8, 1.2, len(lengths)))).tolist()
            batches += [
                order[start : start + size] for start in random.permutation(range(0, len(order), size))
            ]
        return batches

    def rate(self, step: int, steps: int) -> float:
        """BERT's learning rate: it rises for a tenth of the steps, then falls to nothing."""
        return self.learning_rate * min((step + 1) / max(0.1 * steps, 1), (steps - step) / (0.9 * steps), 1)


def mixed_precision(device: torch.device) -> torch.autocast:
    """Products in bf16 where the hardware has it. The weights, and so their updates, stay in fp32."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(including_emulation=False))
    return torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported())


def adapt(
    texts: Sequence[str],
    base: str,
    output: Path,
    masks: Mapping[str, str],
    schedule: Schedule,
    device: torch.device,
    layers: int | None = None,
) -> dict[str, Any]:
    """Train `base` on `texts`, which already hold the tokens of `masks`, into a transformers folder.

    With `layers`, only that many of the first layers are trained and kept.
    Returns what `adaptation.json` records. The same call resumes a stopped run, and does nothing after
    a finished one. Raises UserError if `base` cannot be loaded, `output` holds anything else or cannot
    be written, a batch does not fit in the GPU, or training diverges.
    """
    run = hashlib.sha256(
        json.dumps([base, layers, dict(masks), asdict(schedule), list(texts)]).encode()
    ).hexdigest()
    if record := _claim(output, run):
        return record
    torch.manual_seed(schedule.seed)
    tokenizer, model, new_head = _load(base, layers, masks)
    model.to(device).train()
    tokens = tokenizer(list(texts), truncation=True, max_length=MAX_TOKENS)["input_ids"]
    batches = schedule.batches([len(post) for post in tokens])
    collate = DataCollatorForLanguageModeling(tokenizer)
    body = list(model.base_model.parameters())
    head = [weights for weights in model.parameters() if all(weights is not other for other in body)]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": head}], fused=True)
    losses = _restore(output / CHECKPOINT, model, optimizer)
    saved_at = time.monotonic()
    try:
        for step in progress(range(len(losses), len(batches)), "Adapting"):
            torch.manual_seed(schedule.seed + step)
            # A sentence encoder has no head. A random one would wreck it, so it first learns alone, and fast.
            model.base_model.requires_grad_(not new_head or step >= min(len(batches) // 4, 500))
            for group, factor in zip(optimizer.param_groups, (1, 40 if new_head else 1), strict=True):
                group["lr"] = factor * schedule.rate(step, len(batches))
            loss = _loss(model, collate([{"input_ids": tokens[post]} for post in batches[step]]), device)
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            losses.append(loss.item())
            if not math.isfinite(losses[-1]):
                raise UserError("Training diverged. Lower --learning-rate, and give another --output.")
            if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                _save(output / CHECKPOINT, model, optimizer, losses)
                saved_at = time.monotonic()
    except KeyboardInterrupt:
        _save(output / CHECKPOINT, model, optimizer, losses)
        raise
    except torch.OutOfMemoryError as error:
        raise UserError("The GPU is out of memory. Lower --batch-size, and give another --output.") from error
    with _writing(output):
        model.save_pretrained(output)
        tokenizer.save_pretrained(output)
    (output / "masks.json").write_text(json.dumps(dict(masks)))
    tenth = max(len(losses) // 10, 1)
    record = {
        "format": FORMAT,
        "run": run,
        "base": base,
        "layers": layers,
        "posts": len(texts),
        **asdict(schedule),
    }
    record |= {"first_loss": float(np.mean(losses[:tenth])), "last_loss": float(np.mean(losses[-tenth:]))}
    _write_record(output, record)
    (output / CHECKPOINT).unlink(missing_ok=True)
    return record


def _claim(output: Path, run: str) -> dict[str, Any] | None:
    """Mark the folder as this run's. Returns the record if the run has finished there."""
    try:
        output.mkdir(parents=True, exist_ok=True)
        marked = (output / "adaptation.json").exists()
        record: dict[str, Any] = json.loads((output / "adaptation.json").read_bytes()) if marked else {}
        if record.get("format", FORMAT) > FORMAT:
            raise UserError(f"A newer release wrote {output}. Upgrade, or give another --output.")
        if record.get("run") != run and {path.name for path in output.iterdir()} - {"adaptation.json"}:
            raise UserError(
                f"{output} holds other files, or a run with other posts or options. Give another --output."
            )
        if "last_loss" in record:
            return record
        _write_record(output, {"format": FORMAT, "run": run})
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot use {output}: {error}. Give another --output.") from error
    return None


@contextmanager
def _writing(output: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SafetensorError) as error:
        raise UserError(
            f"Cannot write to {output}: {error}. Make room there, then run the same command to resume."
        ) from error


def _write_record(output: Path, record: Mapping[str, Any]) -> None:
    (output / "adaptation.part").write_text(json.dumps(record, indent=2))
    (output / "adaptation.part").replace(output / "adaptation.json")


def _load(base: str, layers: int | None, masks: Mapping[str, str]) -> tuple[Any, Any, bool]:
    """The tokenizer, the model with the masks in its vocabulary, and whether it needs a new head."""
    logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        tokenizer = AutoTokenizer.from_pretrained(base, revision=PINNED.get(base))
        config = AutoConfig.from_pretrained(base, revision=PINNED.get(base))
        depth = config.num_hidden_layers
        config.num_hidden_layers = min(layers or depth, depth)
        model, loading = AutoModelForMaskedLM.from_pretrained(
            base, revision=PINNED.get(base), config=config, output_loading_info=True, dtype=torch.float32
        )
    except (OSError, ValueError) as error:
        absent = base.startswith(("/", ".")) and not Path(base).is_dir()
        cause = "there is no such folder." if absent else str(error).splitlines()[0]
        raise UserError(f"Cannot adapt {base}: {cause} Name a BERT-like model or its folder.") from error
    for token in masks.values():
        if token not in tokenizer.get_vocab():
            tokenizer.add_tokens(AddedToken(token, lstrip=True, normalized=False))
            if len(tokenizer) > model.config.vocab_size:
                model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
            words = tokenizer(_STANDS_FOR[token], add_special_tokens=False)["input_ids"]
            embeddings = model.get_input_embeddings().weight.data
            embeddings[tokenizer.convert_tokens_to_ids(token)] = embeddings[words].mean(0)
    return tokenizer, model, bool(loading["missing_keys"]) or config.num_hidden_layers < depth


def _loss(model: Any, batch: Mapping[str, torch.Tensor], device: torch.device) -> torch.Tensor:
    """The head sees only the hidden words: scoring the vocabulary at every token would cost as much again."""
    inputs = {name: tensor.to(device) for name, tensor in batch.items()}
    words = inputs.pop("labels")
    hidden = words != _IGNORED

    def keep_hidden(module: object, arguments: object, states: Any) -> None:
        states.last_hidden_state = states.last_hidden_state[hidden][None]

    with model.base_model.register_forward_hook(keep_hidden), mixed_precision(device):
        logits = model(**inputs).logits[0]
    total = torch.nn.functional.cross_entropy(logits.float(), words[hidden], reduction="sum")
    return total / hidden.sum().clamp(min=1)


def _save(path: Path, model: Any, optimizer: torch.optim.Optimizer, losses: list[float]) -> None:
    tensors = {"losses": torch.tensor(losses)}
    for name, weights in model.named_parameters():
        tensors[name] = weights.data
        tensors |= {f"{name}/{key}": value for key, value in optimizer.state.get(weights, {}).items()}
    with _writing(path.parent):
        save_file(tensors, path.with_suffix(".part"))
    path.with_suffix(".part").replace(path)


def _restore(path: Path, model: Any, optimizer: torch.optim.Optimizer) -> list[float]:
    """Load the checkpoint, if there is one. Returns the loss of each step already taken."""
    if not path.exists():
        return []
    try:
        with safe_open(path, "pt") as saved:
            for name, weights in model.named_parameters():
                weights.data.copy_(saved.get_tensor(name))
                for key in saved.keys():  # noqa: SIM118
                    if key.startswith(f"{name}/"):
                        optimizer.state[weights][key.split("/")[1]] = saved.get_tensor(key).to(
                            weights.device, copy=True
                        )
            return list(saved.get_tensor("losses").tolist())
    except SafetensorError as error:
        raise UserError(f"{path} is damaged. Delete it to start the run again.") from error
