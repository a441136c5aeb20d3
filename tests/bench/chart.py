"""Draws the rows that "bench -json" wrote, as clgo's speed over each outside peer's.

Usage: chart.py ROWS.jsonl CHART.svg
"""

import json
import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt

PEERS = {"C", "PyTorch", "CuPy", "cuBLAS", "CLBlast", "PyOpenCL"}
# Of the many shapes of products, the chart has only the square one of 4096.
OTHER_PRODUCT = re.compile(r"(float\d\d|TF32|split) (?!4096³( [(]|$))")


def main(source: str, target: str) -> None:
    rows = [json.loads(line) for line in Path(source).read_text(encoding="utf-8").splitlines()]
    device = rows[0]["Device"]
    rows = [row for row in rows if row["Device"] == device and row["Peer"] in PEERS]
    rows = [row for row in rows if not OTHER_PRODUCT.match(row["Work"])]
    labels = [f"{re.sub(r' [(].*', '', row['Work'])}, against {row['Peer']}" for row in rows]
    ratios = [row["PeerSeconds"] / row["Seconds"] for row in rows]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clgo"})
    figure, axes = plt.subplots(figsize=(9, 0.28 * len(rows) + 1.1), layout="constrained")
    colours = ["#2b7bba" if ratio >= 1 else "#c9803a" for ratio in ratios]
    axes.barh(labels, [ratio - 1 for ratio in ratios], left=1, color=colours)
    for place, ratio in enumerate(ratios):
        axes.text(max(ratio, 1) * 1.03, place, f"{ratio:.2f}×", va="center", fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xscale("log", base=2)
    axes.set_xlim(min(*ratios, 0.5) / 1.1, max(ratios) * 1.4)
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel(f"clgo's speed over the peer's, on {device}")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(target, metadata={"Date": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
