"""With five well-separated planted topics, where does held-out perplexity stop improving?"""

import pandas as pd

import topiclab as tl
from benchmarks.studies.runner import FIRST_SEED, run
from topiclab.teaching.experiments import planted_groups


def trial(seed: int) -> pd.DataFrame:
    """`compare_n_topics` on one planted corpus."""
    corpus = planted_groups(seed).corpus
    sizes = [2, 3, 4, 5, 6, 7, 8, 10, 15]
    table = tl.compare_n_topics(tl.LDA(random_state=seed), corpus, sizes, plot=False)
    return table.assign(corpus=seed)


if __name__ == "__main__":
    run("planted_n_topics", trial, [(FIRST_SEED + step,) for step in range(10)])
