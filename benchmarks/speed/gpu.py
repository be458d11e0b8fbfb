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

from monitor.detection.detector import Detector
from monitor.detection.examples import shipped_examples
from monitor.detection.model import Model
from monitor.detection.task import STARTERS, load_tasks
from monitor.settings import BUILT_IN_TASKS, load_settings

OURS = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}
BATCH = 2048


def per_second(work, items):
    """Each `work` ends by copying its result to the host, so the GPU has finished."""
    work(items[:BATCH])
    start = time.perf_counter()
    for first in range(0, len(items), BATCH):
        work(items[first : first + BATCH])
    return round(len(items) / (time.perf_counter() - start))


def stock(config, tokenizer, device):
    model = BertModel(config).to(device, torch.float16 if device == "cuda" else torch.float32).eval()

    @torch.inference_mode()
    def encode(texts):
        tokens = tokenizer(texts, padding=True, return_tensors="pt").to(device)
        return model(**tokens).last_hidden_state[:, 0].cpu()

    return encode


def main(count=100_000, device="cuda"):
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
        detector.activate(replace(starter, encoder=featurizer.encoder.identity))
    passages = [passage for text in texts for passage in featurizer.reader.read(text)]
    by_length = sorted((passage.text for passage in passages), key=len)
    figures = {
        "device": torch.cuda.get_device_name() if device == "cuda" else device,
        "ours, text to scores": per_second(detector.detect, texts),
        "ours, encoder alone": per_second(featurizer.encoder.encode, passages),
        "stock, our shape": per_second(stock(BertConfig(**OURS), tokenizer, device), by_length),
        "stock, BERT-base": per_second(stock(BertConfig(), tokenizer, device), by_length),
    }
    print(json.dumps(figures))


main(*sys.argv[1:])
