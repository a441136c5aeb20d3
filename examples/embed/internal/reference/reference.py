"""Token ids and vectors from Python's libraries.

The first argument names a function. Its arguments come as a list of JSON on standard input, and its
result goes to standard output. A model is a name on Hugging Face.
"""

import json
import math
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import safetensors.numpy
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer


def token_ids(model: str, texts: list[str], limit: int) -> list[list[int]]:
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.enable_truncation(limit)
    return [encoding.ids for encoding in tokenizer.encode_batch(texts)]


def pool(tokens: Any) -> Any:
    mean = tokens.mean(axis=0)
    return (mean / np.linalg.norm(mean)).tolist()


def onnx_vectors(model: str, texts: list[list[int]]) -> list[list[float]]:
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx"))
    vectors = []
    for text in texts:
        ids = np.array([text], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        vectors.append(pool(session.run(None, inputs)[0][0]))
    return vectors


def numpy_vectors(model: str, texts: list[list[int]]) -> list[list[float]]:
    config = json.loads(Path(hf_hub_download(model, "config.json")).read_text())
    weights = safetensors.numpy.load_file(hf_hub_download(model, "model.safetensors"))
    erf = np.vectorize(math.erf, otypes=[np.float32])

    def linear(x: Any, name: str) -> Any:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x: Any, name: str) -> Any:
        deviation = np.sqrt(x.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        x = (x - x.mean(axis=1, keepdims=True)) / deviation
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def attend(x: Any, name: str) -> Any:
        q, k, v = (
            np.stack(np.split(linear(x, f"{name}.{part}"), config["num_attention_heads"], axis=1))
            for part in ("query", "key", "value")
        )
        scores = q @ k.mT / math.sqrt(q.shape[2])
        scores = np.exp(scores - scores.max(axis=2, keepdims=True))
        return np.hstack(scores / scores.sum(axis=2, keepdims=True) @ v)

    def encode(ids: list[int]) -> Any:
        x = weights["embeddings.word_embeddings.weight"][ids]
        x = x + weights["embeddings.position_embeddings.weight"][: len(ids)]
        x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for i in range(config["num_hidden_layers"]):
            layer = f"encoder.layer.{i}"
            mixed = attend(x, f"{layer}.attention.self")
            x = x + linear(mixed, f"{layer}.attention.output.dense")
            x = norm(x, f"{layer}.attention.output")
            inner = linear(x, f"{layer}.intermediate.dense")
            inner = inner / 2 * (1 + erf(inner / math.sqrt(2)))
            x = norm(x + linear(inner, f"{layer}.output.dense"), f"{layer}.output")
        return x

    return [pool(encode(text)) for text in texts]


def save_as_float16(model: str, folder: str) -> str:
    Path(folder, "1_Pooling").mkdir(parents=True)
    for name in (
        "modules",
        "config",
        "1_Pooling/config",
        "sentence_bert_config",
        "tokenizer",
        "tokenizer_config",
    ):
        shutil.copyfile(hf_hub_download(model, f"{name}.json"), Path(folder, f"{name}.json"))
    weights = safetensors.numpy.load_file(hf_hub_download(model, "model.safetensors"))
    halves = {name: w.astype(np.float16) for name, w in weights.items() if w.dtype == np.float32}
    safetensors.numpy.save_file(halves, Path(folder, "model.safetensors"), {"format": "pt"})
    return folder


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin.buffer)), sys.stdout)
