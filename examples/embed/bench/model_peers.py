"""Times the peers of clgo's text encoder, from ids in a NumPy array to vectors in another.

Each line of input is JSON with the name of a function and its arguments, and gets its result.
No text is padded, so no peer has to apply a mask.
"""

import contextlib
import functools
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Timing = dict[str, Any]


def measure(name: str, work: Callable[[], Any], seconds: float) -> Timing:
    vectors = work().tolist()
    samples: list[float] = []
    end = time.perf_counter() + seconds
    while len(samples) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        work()
        samples.append(time.perf_counter() - start)
    return {"name": name, "seconds": statistics.median(samples), "vectors": vectors}


def time_onnx_runtime(
    model: str, cores: int, texts: list[list[int]], seconds: float
) -> list[Timing]:
    import onnxruntime

    if not os.path.exists(model):
        from huggingface_hub import hf_hub_download

        model = hf_hub_download(model, "onnx/model.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    ids = np.array(texts, np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }

    def run() -> Any:
        means = session.run(None, inputs)[0].mean(axis=1)
        return means / np.linalg.norm(means, axis=1, keepdims=True)

    return [measure(f"ONNX Runtime on {cores} cores", run, seconds)]


@functools.cache
def load_bert(model: str, kind: str) -> Any:
    import torch
    from transformers import BertModel, logging

    logging.set_verbosity_error()  # it would report that the weights of the pooler are unused
    bert = BertModel.from_pretrained(model, add_pooling_layer=False, attn_implementation="sdpa")
    return bert.to("cuda", getattr(torch, kind)).eval()


def time_pytorch(model: str, kind: str, texts: list[list[int]], seconds: float) -> list[Timing]:
    import torch

    torch.set_grad_enabled(False)
    bert = load_bert(model, kind)
    host_ids = torch.from_numpy(np.array(texts, np.int64))
    ids = host_ids.to(bert.device)

    def forward() -> Any:
        # BertModel.forward would make a mask while a graph is captured, which slows attention down.
        tokens = bert.encoder(bert.embeddings(input_ids=ids)).last_hidden_state
        return torch.nn.functional.normalize(tokens.mean(dim=1, dtype=torch.float32), dim=1)

    def eager() -> Any:
        ids.copy_(host_ids)
        return forward().cpu().numpy()

    timings = [measure("PyTorch", eager, seconds)]

    # What is captured must have run on a stream other than the default one.
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        for _ in range(3):
            forward()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        vectors = forward()

    def replay() -> Any:
        ids.copy_(host_ids)
        graph.replay()
        return vectors.cpu().numpy()

    return [*timings, measure("PyTorch as a CUDA graph", replay, seconds)]


def reference_vectors(model: str, texts: list[str]) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    reference = SentenceTransformer(model, model_kwargs={"dtype": torch.float32})
    return reference.encode(texts).tolist()


for line in sys.stdin.buffer:
    function, arguments = json.loads(line)
    with contextlib.redirect_stdout(sys.stderr):
        result = globals()[function](*arguments)
    print(json.dumps(result), flush=True)
