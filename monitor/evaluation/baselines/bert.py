"""BERT-BASE, BERT-TW and BERT-DR: one method, fine-tuning, on a plain or an adapted encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from monitor.encoder.adaptation import MAX_TOKENS, Schedule, mixed_precision
from monitor.encoder.spec import PINNED
from monitor.evaluation.baselines.text import tidy
from monitor.evaluation.method import Prediction, Predictor, Training

BATCH_SIZE = 8
OUT_OF_DOMAIN_EPOCHS = 2


def fine_tuned(training: Training, model: str, epochs: int, device: torch.device) -> Predictor:
    """A linear layer on the tokens' mean, trained with the encoder's layers. Word vectors stay fixed."""
    torch.manual_seed(training.seed)
    tokenizer = AutoTokenizer.from_pretrained(model, revision=PINNED.get(model))
    encoder = (
        AutoModel.from_pretrained(model, revision=PINNED.get(model), dtype=torch.float32).to(device).train()
    )
    encoder.get_input_embeddings().requires_grad_(False)
    head = torch.nn.Linear(encoder.config.hidden_size, training.classes).to(device)

    def logits(texts: list[str]) -> torch.Tensor:
        batch = tokenizer(texts, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
        with mixed_precision(device):
            states = encoder(**batch.to(device)).last_hidden_state
        mask = batch["attention_mask"][..., None]
        return head.forward((states * mask).sum(1) / mask.sum(1))

    def learn(stage: Training, epochs: int) -> None:
        texts, labels = tidy(stage.texts), torch.tensor(stage.labels, device=device)
        schedule = Schedule(epochs, BATCH_SIZE, seed=stage.seed)
        batches = schedule.batches([len(tokenizer.tokenize(text)) for text in texts])
        weights = [*encoder.parameters(), *head.parameters()]
        optimizer = torch.optim.AdamW(weights, fused=True)
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = schedule.rate(step, len(batches))
            optimizer.zero_grad()
            loss = torch.nn.functional.cross_entropy(logits([texts[post] for post in batch]), labels[batch])
            loss.backward()  # type: ignore[no-untyped-call]
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()

    if training.earlier:
        learn(training.earlier, min(epochs, OUT_OF_DOMAIN_EPOCHS))
    learn(training, epochs)
    encoder.eval()

    @torch.inference_mode()
    def predict(texts: Sequence[str]) -> Prediction:
        texts, probabilities = tidy(texts), np.empty((len(texts), training.classes))
        for batch in Schedule(1, 16).batches([len(tokenizer.tokenize(text)) for text in texts]):
            probabilities[batch] = logits([texts[post] for post in batch]).softmax(1).cpu().numpy()
        return Prediction.likeliest(probabilities)

    return predict
