"""Times the Python peers of clgo's benchmarks.

Reads one request a line, as the JSON of peers.go, and answers with the median seconds of one
call, or with "missing". The data is random, and already on the device.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

Work = Callable[[], object]
Prepared = tuple[Work, Work]  # the call, and how to wait for the device


def no_wait() -> None:
    """The wait of a library that has finished when it returns."""


def skewed(n: int, groups: int, percent: int) -> Any:
    """Random indices of groups, of which some percent are 0."""
    import numpy as np

    random = np.random.default_rng(1)
    indices = random.integers(0, groups, n, np.int32)
    indices[random.random(n) < percent / 100] = 0
    return indices


def pytorch(work: str, n: int, *more: int) -> Prepared:
    import torch

    torch.backends.cuda.matmul.allow_tf32 = False
    if work.startswith("search"):
        kind = getattr(torch, work.removeprefix("search-"))
        vectors, queries = (
            torch.rand(rows, more[0], device="cuda").sub(0.5).to(kind) for rows in (n, more[1])
        )
        return lambda: torch.topk(queries @ vectors.T, 10), torch.cuda.synchronize
    if work in ("scatter-add", "segment-sum"):
        width, groups, percent = more
        src, dst = torch.rand(n, width, device="cuda"), torch.zeros(groups, width, device="cuda")
        indices = torch.from_numpy(skewed(n, groups, percent)).cuda()
        if work == "scatter-add":
            return lambda: dst.index_add_(0, indices, src), torch.cuda.synchronize
        lengths, src = torch.bincount(indices, minlength=groups), src.squeeze(1)
        return (
            lambda: torch.segment_reduce(src, "sum", lengths=lengths, unsafe=True),
            torch.cuda.synchronize,
        )
    x, y = torch.rand(n, device="cuda"), torch.rand(n, device="cuda")
    keys = torch.randint(-(2**31), 2**31 - 1, (n,), dtype=torch.int32, device="cuda")
    calls: dict[str, Work] = {
        "copy": lambda: y.copy_(x),
        "axpy": lambda: torch.add(y, x, alpha=2),
        "sum": x.sum,
        "fused": lambda: 2 * x + torch.sin(y),
        "scan": lambda: torch.cumsum(x, 0),
        "argsort": lambda: torch.sort(keys, stable=True),
        "topk": lambda: torch.topk(x, 100),
        "uniform": x.uniform_,
    }
    return calls[work], torch.cuda.synchronize


def cupy(work: str, n: int) -> Prepared:
    import cupy as cp

    keys = cp.random.randint(0, 2**32, n, dtype=cp.int64).astype(cp.uint32)
    return {"sort": lambda: cp.sort(keys)}[work], cp.cuda.runtime.deviceSynchronize


def pyopencl(work: str, n: int) -> Prepared:
    import numpy as np
    import pyopencl as cl
    from pyopencl import algorithm, array, clrandom, elementwise, tools

    queue = cl.CommandQueue(cl.Context(dev_type=cl.device_type.CPU))
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    host = np.random.default_rng(1)

    def upload(values: Any) -> Any:
        return array.to_device(queue, values, allocator=pool)

    x, y, out = (upload(host.random(n, dtype=np.float32)) for _ in range(3))
    keys, places = upload(host.integers(0, 2**32, n, np.uint32)), upload(np.arange(n, dtype="i4"))
    generator = clrandom.PhiloxGenerator(queue.context)

    def fused(expression: str) -> Work:
        parameters = "float *out, float *x, float *y"
        kernel = elementwise.ElementwiseKernel(queue.context, parameters, f"out[i] = {expression}")
        return lambda: kernel(out, x, y)

    def radix(parameters: str, names: list[str], *arrays: Any) -> Work:
        sorter = algorithm.RadixSort(queue.context, parameters, "k[i]", names)
        return lambda: sorter(*arrays, key_bits=32, allocator=pool)

    makers: dict[str, Callable[[], Work]] = {
        "copy": lambda: fused("x[i]"),
        "axpy": lambda: fused("2*x[i] + y[i]"),
        "sum": lambda: lambda: array.sum(x),
        "fused": lambda: fused("2*x[i] + sin(y[i])"),
        "scan": lambda: lambda: array.cumsum(x),
        "sort": lambda: radix("unsigned *k", ["k"], keys),
        "argsort": lambda: radix("unsigned *k, int *v", ["k", "v"], keys, places),
        "uniform": lambda: lambda: generator.fill_uniform(out, queue=queue),
    }
    return makers[work](), queue.finish


def numpy(work: str, n: int, width: int, groups: int, percent: int) -> Prepared:
    import numpy as np

    src = np.random.default_rng(2).random((n, width), dtype=np.float32)
    dst, indices = np.zeros((groups, width), np.float32), skewed(n, groups, percent)
    starts = np.searchsorted(np.sort(indices), np.arange(groups))
    calls: dict[str, Work] = {
        "scatter-add": lambda: np.add.at(dst, indices, src),
        "segment-sum": lambda: np.add.reduceat(src, starts),
    }
    return calls[work], no_wait


def read_csr(file: str, n: int, kind: str) -> tuple[Any, Any, Any]:
    """The offsets, columns and values that sparse_patterns.go wrote. The indices are int32."""
    import numpy as np

    words = np.fromfile(file, np.int32)
    offsets, columns, values = np.split(words, [n + 1, n + 1 + int(words[n])])
    return offsets, columns, values.view(np.float32).astype(kind, copy=False)


def cusparse(work: str, file: str, n: int, count: int) -> Prepared:
    """A product with count columns, or count iterations of a solver that never waits."""
    import torch

    work, kind = work.split("-")
    offsets, columns, values = (torch.from_numpy(a).cuda() for a in read_csr(file, n, kind))
    a = torch.sparse_csr_tensor(offsets, columns, values, (n, n))
    shape = (n, count) if work == "product" and count > 1 else (n,)
    b = torch.rand(shape, dtype=values.dtype, device="cuda")

    def solve() -> Any:
        x, r, p, squares = torch.zeros_like(b), b.clone(), b, b @ b
        for _ in range(count):
            q = a @ p
            alpha = squares / (p @ q)
            x.addcmul_(alpha, p)
            r.addcmul_(alpha, q, value=-1)
            before, squares = squares, r @ r
            p = torch.addcmul(r, squares / before, p)
        return x

    return {"product": lambda: a @ b, "solve": solve}[work], torch.cuda.synchronize


def scipy_sparse(work: str, file: str, n: int, count: int) -> Prepared:
    """The same as cusparse, or making the matrix from triplets in random order."""
    import numpy as np
    from scipy import sparse
    from scipy.sparse import linalg

    work, kind = work.split("-")
    offsets, columns, values = read_csr(file, n, kind)
    a, random = sparse.csr_array((values, columns, offsets), (n, n)), np.random.default_rng(1)
    if work == "triplets":
        order = random.permutation(len(values))
        triplets = values[order], (a.tocoo().row[order], columns[order])
        return lambda: sparse.csr_array(triplets, (n, n)), no_wait
    b = random.random((n, count) if work == "product" and count > 1 else n, values.dtype)
    calls: dict[str, Work] = {
        "product": lambda: a @ b,
        "solve": lambda: linalg.cg(a, b, rtol=0, maxiter=count),
    }
    return calls[work], no_wait


def random_input(lib: Any, spec: dict[str, Any]) -> Any:
    """The array that sweep_inputs.go describes."""
    kind = getattr(lib, spec["type"])
    shift = 0.5 if spec["centred"] else 0
    if lib.__name__ == "torch":
        values = (lib.rand(spec["shape"], device="cuda") - shift) * spec["bound"]
        values = values.sort().values if spec["sorted"] else values
        return (values.floor() if spec["bound"] > 1 else values).to(kind)
    values = (lib.random.default_rng().random(spec["shape"], "f4") - shift) * spec["bound"]
    values = lib.sort(values) if spec["sorted"] else values
    return (lib.floor(values) if spec["bound"] > 1 else values).astype(kind)


def top(a: Any, k: int) -> tuple[Any, Any]:
    """The k largest of each row, in order, and their columns."""
    import numpy as np

    columns = np.argpartition(a, -k)[..., -k:]
    values = np.take_along_axis(a, columns, -1)
    order = np.argsort(-values)
    return np.take_along_axis(values, order, -1), np.take_along_axis(columns, order, -1)


def line_of_code(library: str, code: str, inputs: list[dict[str, Any]], tf32: bool) -> Prepared:
    """A case of the sweep."""
    wait: Work
    if library == "PyTorch":
        import torch

        torch.backends.cuda.matmul.allow_tf32 = tf32
        names, wait = {"lib": torch}, torch.cuda.synchronize
    else:
        import numpy as np
        import scipy
        from scipy import special

        names = {"lib": np, "special": special, "random": np.random.default_rng(), "top": top}
        names["scipy"] = scipy
        wait = no_wait
    names.update({name: random_input(names["lib"], spec) for name, spec in zip("abc", inputs)})
    return eval("lambda: " + code, names), wait


def seconds(call: Work, wait: Work, rest: float) -> float:
    """Times batches of about 20 ms, as the Go side does."""

    def batch(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    batch(1)
    time.sleep(rest)
    batch(1)
    once = batch(1)
    count, rounds = max(int(0.02 / once), 1), 3 if once > 0.2 else 7
    return statistics.median(batch(count) for _ in range(rounds))


def main() -> None:
    libraries: dict[str, Callable[..., Prepared]] = {
        "PyTorch": pytorch,
        "NumPy": numpy,
        "CuPy": cupy,
        "PyOpenCL": pyopencl,
        "cuSPARSE": cusparse,
        "SciPy": scipy_sparse,
    }
    for line in sys.stdin:
        request = json.loads(line)
        library = request["library"]
        try:
            if "code" in request:
                inputs = request.get("inputs", [])
                call, wait = line_of_code(library, request["code"], inputs, request["tf32"])
            elif "file" in request:
                call, wait = libraries[library](request["work"], request["file"], *request["sizes"])
            else:
                call, wait = libraries[library](request["work"], *request["sizes"])
            print(seconds(call, wait, request["rest"]), flush=True)
        except (ImportError, KeyError):
            print("missing", flush=True)


if __name__ == "__main__":
    main()
