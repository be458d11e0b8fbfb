"""Text to scores on a GPU, beside stock transformers in fp16. Needs no network and no data.

The weights are random, in the shapes of the default encoder and of BERT-base; the posts are the shipped
examples, and the vocabulary is learned from them. Usage: python -m benchmarks.speed.gpu [POSTS] [DEVICE]
"""

import json
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice

import torch
from tokenizers import BertWordPieceTokenizer
from transformers import BertConfig, BertModel, BertTokenizer

from monitor.detection.model import Model
from monitor.detection.task import STARTERS, load_tasks
from monitor.detector import Detector
from monitor.encoder.devices import FORMATS
from monitor.errors import UserError
from monitor.settings import BUILT_IN_TASKS, load_settings
from monitor.training.examples import shipped_examples

OURS = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}
BATCH = 2048


def per_second(work, items):
    """Each `work` ends by copying its result to the host, so the GPU has finished.

    The first pass is not counted: in it the GPU picks a kernel for every shape that the second will meet.
    """
    for _ in range(2):
        start = time.perf_counter()
        for first in range(0, len(items), BATCH):
            work(items[first : first + BATCH])
    return round(len(items) / (time.perf_counter() - start))


def stock(config, tokenizer, device, dtype):
    model = BertModel(config).to(device, dtype).eval()

    @torch.inference_mode()
    def encode(texts):
        tokens = tokenizer(texts, padding=True, return_tensors="pt").to(device)
        return model(**tokens).last_hidden_state[:, 0].cpu()

    return encode


def measure(count=100_000, device="cuda"):
    """Posts a second for text to scores, and passages a second for the rest, on a GPU all in fp16."""
    examples = [example.text for task in load_tasks(BUILT_IN_TASKS) for example in shipped_examples(task)]
    texts = list(islice(cycle(examples), int(count)))
    pieces = BertWordPieceTokenizer()
    pieces.train_from_iterator(examples, show_progress=False)
    tokenizer = BertTokenizer(vocab=pieces.get_vocab())
    with tempfile.TemporaryDirectory() as folder:
        BertModel(BertConfig(**OURS)).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        detector = Detector.without_models(load_settings(encoder={"model": folder, "device": device}))
    featurizer = detector.featurizer
    for task in detector.tasks:
        starter = Model.from_bytes((STARTERS / f"{task}.safetensors").read_bytes())
        detector.activate(replace(starter, encoder=featurizer.encoder.spec))
    # The detector answers a failure with a blank result, and those must not be timed as scores.
    if errors := {result.error for found in detector.detect(texts[:BATCH]) for result in found} - {None}:
        raise RuntimeError(f"posts could not be judged: {errors}")
    encoder = featurizer.encoder
    alike = tokenizer, encoder.device, FORMATS.get(encoder.precision, torch.float32)
    passages = [passage for text in texts for passage in featurizer.reader.read(text)]
    by_length = sorted((passage.text for passage in passages), key=len)
    return {
        "device": torch.cuda.get_device_name(encoder.device) if encoder.device.type == "cuda" else device,
        "precision": encoder.precision,
        "ours, text to scores": per_second(detector.detect, texts),
        "ours, encoder alone": per_second(encoder.encode, passages),
        "stock, our shape": per_second(stock(BertConfig(**OURS), *alike), by_length),
        "stock, BERT-base": per_second(stock(BertConfig(), *alike), by_length),
    }


if __name__ == "__main__":
    try:
        print(json.dumps(measure(*sys.argv[1:])))
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
