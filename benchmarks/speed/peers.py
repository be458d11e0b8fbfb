"""What others would run: BERT-base, credited with encoding only, in length-sorted batches."""

import tempfile
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

BERT, BATCH = "google-bert/bert-base-uncased", 32


class States(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, input_ids, attention_mask):
        return self.model(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state


def rate(encode, batches):
    """Posts a second, after one batch to warm up. Tokenising is not timed."""
    encode(batches[0])
    start = time.perf_counter()
    for batch in batches:
        encode(batch)
    return round(sum(len(batch["input_ids"]) for batch in batches) / (time.perf_counter() - start), 1)


def measure(texts):
    """`texts` should be as our encoder gets them, so that the peers do not pay for links and handles."""
    import onnxruntime
    import openvino
    from onnxruntime.quantization import QuantType, quantize_dynamic

    tokenizer, model = AutoTokenizer.from_pretrained(BERT), States(AutoModel.from_pretrained(BERT)).eval()
    texts = sorted(texts, key=lambda text: len(tokenizer.encode(text)))
    batches = [
        dict(
            tokenizer(texts[at : at + BATCH], padding=True, return_token_type_ids=False, return_tensors="np")
        )
        for at in range(0, len(texts), BATCH)
    ]

    def tensors(batch):
        return {name: torch.from_numpy(array) for name, array in batch.items()}

    with torch.inference_mode():
        rates = {"transformers fp32": rate(lambda batch: model(**tensors(batch)), batches)}
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "full.onnx"), Path(folder, "int8.onnx")
        axes = {name: {0: "posts", 1: "tokens"} for name in batches[0]}
        example = tuple(tensors(batches[-1]).values())
        torch.onnx.export(model, example, full, input_names=list(axes), dynamic_axes=axes, dynamo=False)
        quantize_dynamic(full, small, weight_type=QuantType.QInt8)
        session = onnxruntime.InferenceSession(small)
        rates["ONNX Runtime int8"] = rate(lambda batch: session.run(None, batch), batches)

        for name, path in (("OpenVINO, its own precision", full), ("OpenVINO int8", small)):
            rates[name] = rate(openvino.Core().compile_model(path, "CPU"), batches)
    return rates


def ceiling(dtype):
    """GFLOP/s of the best of a few large matrix products."""
    left = torch.randn(2048, 2048).to(dtype)
    times = []
    for _ in range(8):
        start = time.perf_counter()
        left @ left
        times.append(time.perf_counter() - start)
    return round(2 * 2048**3 / min(times) / 1e9)
