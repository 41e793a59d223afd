"""`make bench`: time topiclab and its peers side by side, and print the tables."""

import argparse
import os
import warnings

os.environ["TQDM_DISABLE"] = "1"
os.environ["NUMBA_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["MKL_NUM_THREADS"] = "1"

import pandas as pd  # noqa: E402

import topiclab as tl  # noqa: E402
from benchmarks import agreement, embeddings, interfaces, lessons, races, scale  # noqa: E402

ALONE = {
    "agreement": agreement.run,
    "bertopic": embeddings.against_bertopic,
    "encoders": embeddings.encoders,
    "interfaces": interfaces.run,
    "scale": scale.run,
    "lessons": lessons.run,
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument(
    "parts", nargs="*", help=f"any of {[*races.RACES, *ALONE]}; by default, the races"
)
parser.add_argument("--corpus", help="a file or folder to race on, in place of the book's corpora")
parser.add_argument("--text", help="its column of texts")
options = parser.parse_args()
if unknown := set(options.parts) - {*races.RACES, *ALONE}:
    parser.error(f"no such part: {', '.join(unknown)}")
warnings.simplefilter("ignore")

if chosen := [name for name in options.parts or races.RACES if name in races.RACES]:
    if options.corpus:
        corpora = [tl.read_corpus(options.corpus, options.text, max_df=0.5)]
    else:
        corpora = [tl.datasets.bbc_news(), tl.datasets.state_of_the_union()]
    for corpus in corpora:
        print(corpus, flush=True)
        rows = [row for name in chosen for row in races.RACES[name](corpus[~corpus.is_empty])]
        table = pd.DataFrame(rows).assign(ratio=lambda t: t["peer_s"] / t["our_s"])
        print(table.to_string(index=False, float_format="{:.6g}".format), flush=True)
for name in options.parts:
    if name in ALONE:
        print(ALONE[name]().to_string(float_format="{:.3g}".format), flush=True)
