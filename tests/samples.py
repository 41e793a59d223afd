"""Small inputs and helpers that several test files use."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import topiclab as tl

ROOT = Path(__file__).parent.parent
THEMES = {
    "food": "pizza cheese tomato oven basil dough",
    "sport": "goal match striker referee league penalty",
    "space": "orbit rocket planet comet launch moon",
}
EMPTY_ROW = 7
MODELS = {
    "LSA": lambda: tl.LSA(3, random_state=0),
    "PLSA": lambda: tl.PLSA(3, random_state=0),
    "NMF": lambda: tl.NMF(3, random_state=0),
    "KL-NMF": lambda: tl.NMF(3, loss="kl", random_state=0),
    "SphericalKMeans": lambda: tl.SphericalKMeans(3, random_state=0),
    "OnlineLDA": lambda: tl.OnlineLDA(3, random_state=0),
    "DMR": lambda: tl.DMR(3, max_iter=200, random_state=0),
    "LDA": lambda: tl.LDA(3, max_iter=200, random_state=0),
}
PROBABILISTIC = [name for name in MODELS if name != "LSA"]

count_matrices = arrays(
    np.int64,
    array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=9),
    elements=st.integers(0, 4),
).filter(lambda counts: counts.sum() >= 4)


def themed_texts():
    """Sixty texts of unequal length on three themes, and one that has only stop words."""
    rng = np.random.RandomState(0)
    themes = [list(THEMES)[i % 3] for i in range(60)]
    texts = []
    for i, theme in enumerate(themes):
        words = rng.choice(THEMES[theme].split(), 8 + 9 * (i % 3), p=np.arange(1, 7) / 21)
        texts.append("The " + " ".join(words) + " today" * (1 + i % 2))
    texts[EMPTY_ROW] = "and so it was"
    return texts, themes


def run_python(code, **environment):
    """Run code in a new process, and return what it printed."""
    command = [sys.executable, "-c", code]
    done = subprocess.run(
        command, env=os.environ | environment, cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
