"""Draws some of the rows that "bench -json" wrote, as clgo's speed over its peer's.

Usage: chart.py ROWS.jsonl CHART.svg
"""

import json
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt

# The label of each bar, and the name of its row.
BARS = {
    "Add, 2^25, against PyTorch": "Add of 32768×1024",
    "2*x + sin(y), 2^24, against PyTorch": "2*x + sin(y) of 2^24",
    "Sum, 2^26, against PyTorch": "Sum of 2^26",
    "Transpose, 8192², against PyTorch": "Transpose of 8192×8192",
    "Sort, 2^24, against PyTorch": "Sort of 2^24",
    "Scatter and add, 2^24, against PyTorch": "ScatterReduce of 2^16 and 2^24",
    "float16 product, 4096³, against cuBLAS": "float16 4096³",
    "float32 product, 4096³, against cuBLAS": "float32 4096³",
    "float64 product, 4096³, against cuBLAS": "float64 4096³",
    "Best 10 of 2^20 vectors, against PyTorch": "Top-10 of 2^20 × 768 in float16, batch of 64",
    "Softmax, rows of 1,024, against PyTorch": "float16 softmax of 2^16×1024",
    "Layer norm, rows of 384, against PyTorch": "float16 layer norm of 174762×384 and 384",
    "Attention, 512 tokens, against PyTorch": "float16 attention of 32×12×512×64",
    "Transforms of 1,024, against cuFFT": "complex64 transform along [1] of 2^16×1024",
    "Transforms of 1,009, against cuFFT": "complex64 transform along [1] of 2^16×1009",
    "Real transforms of 400, against cuFFT": "float32 real transform along [1] of 2^18×400",
    "A transform of 2^24, against cuFFT": "complex64 transform along [0] of 2^24",
    "A transform of 4096², against cuFFT": "complex64 transform along [0, 1] of 4096×4096",
    "Sparse × vector, against cuSPARSE": "Sparse float32, 2^22 power-law rows, times a vector",
    "Sparse × 64 columns, against cuSPARSE": "Sparse float32, 2^20 rows of 16, times 64 columns",
}


def main(source: str, target: str) -> None:
    rows = [json.loads(line) for line in Path(source).read_text(encoding="utf-8").splitlines()]
    device = rows[0]["Device"]
    # A row's name is followed by a rate in brackets. The last row of a name counts.
    by_name = {re.sub(r" [(].*", "", row["Work"]): row for row in rows if row["Device"] == device}
    bars = {label: by_name[name] for label, name in BARS.items() if name in by_name}
    labels = list(bars)
    ratios = [row["PeerSeconds"] / row["Seconds"] for row in bars.values()]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clgo"})
    figure, axes = plt.subplots(figsize=(9, 0.28 * len(bars) + 1.1), layout="constrained")
    colours = ["#2b7bba" if ratio >= 1 else "#c9803a" for ratio in ratios]
    axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color=colours)
    for place, ratio in enumerate(ratios):
        axes.text(max(ratio, 1) * 1.03, place, f"{ratio:.2f}×", va="center", fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(*ratios, 0.5) / 1.1, max(ratios) * 1.4)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_ylim(len(bars) - 0.4, -0.6)
    axes.set_xlabel(f"clgo's speed over the peer's, on {device}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(target, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
