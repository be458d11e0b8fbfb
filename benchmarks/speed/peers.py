"""What others would run: BERT-base, credited with encoding only, in length-sorted batches."""

import os
import sys
import tempfile
import time
from pathlib import Path

import torch
from platformdirs import user_cache_path

BERT, BATCH = "google-bert/bert-base-uncased", 32
INPUTS = ("input_ids", "attention_mask")


class States(torch.nn.Module):
    def __init__(self):
        from transformers import AutoModel

        super().__init__()
        self.model = AutoModel.from_pretrained(BERT)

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
    """Each peer's rate. The fastest, which we are compared with, gets the better of two passes."""
    # Both runtimes would report their use to their makers.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    sys.modules["openvino_telemetry"] = None
    import onnxruntime
    import openvino

    batches, model = _batches(texts), States().eval()
    full, small = _exported(model, batches[-1])
    session = onnxruntime.InferenceSession(small)
    peers = {
        "transformers fp32": torch.inference_mode()(lambda batch: model(*_tensors(batch))),
        "ONNX Runtime int8": lambda batch: session.run(None, batch),
        "OpenVINO, its own precision": openvino.Core().compile_model(full, "CPU"),
        "OpenVINO int8": openvino.Core().compile_model(small, "CPU"),
    }
    rates = {name: rate(encode, batches) for name, encode in peers.items()}
    fastest = max(rates, key=rates.get)
    return rates | {fastest: max(rates[fastest], rate(peers[fastest], batches))}


def _batches(texts):
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(BERT)
    texts = sorted(texts, key=lambda text: len(tokenizer.encode(text)))
    padded = (
        tokenizer(texts[at : at + BATCH], padding=True, return_tensors="np")
        for at in range(0, len(texts), BATCH)
    )
    return [{name: batch[name] for name in INPUTS} for batch in padded]


def _tensors(batch):
    return tuple(torch.from_numpy(batch[name]) for name in INPUTS)


def _exported(model, example):
    """The model's files in fp32 and in int8, made once for each version of the tools."""
    import onnxruntime
    from onnxruntime.quantization import QuantType, quantize_dynamic

    folder = user_cache_path("codecomp-monitor", ensure_exists=True)
    folder /= f"peers-{torch.__version__}-{onnxruntime.__version__}"
    if not folder.exists():
        partial = Path(tempfile.mkdtemp(dir=folder.parent))
        axes = {name: {0: "posts", 1: "tokens"} for name in INPUTS}
        torch.onnx.export(
            model,
            _tensors(example),
            partial / "full.onnx",
            input_names=list(axes),
            dynamic_axes=axes,
            dynamo=False,
        )
        quantize_dynamic(partial / "full.onnx", partial / "int8.onnx", weight_type=QuantType.QInt8)
        partial.rename(folder)
    return folder / "full.onnx", folder / "int8.onnx"
