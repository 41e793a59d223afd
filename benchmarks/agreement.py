"""How well each library's five topics match the five sections of the BBC news."""

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

import topiclab as tl
from benchmarks.peers import gensim_mixtures, tomotopy_lda
from topiclab.corpus.corpus import Corpus

GENSIM = {"passes": 30, "update_every": 0, "eval_every": None}


def section_agreement(news: Corpus) -> pd.DataFrame:
    """NMI of each article's strongest topic with its section: a row a seed, a column a library.

    All run on their defaults, but the peers get enough training to converge: tomotopy 1,000
    sweeps, as ours has, and gensim 30 batch passes, where its default is one online pass.
    """
    scores = []
    for seed in range(5):
        peer = tomotopy_lda(news, k=5, seed=seed)
        peer.train(1000, workers=1)
        mixtures = {
            "topiclab": tl.LDA(5, random_state=seed).fit(news).doc_topic_,
            "tomotopy": np.array([document.get_topic_dist() for document in peer.docs]),
            "gensim": gensim_mixtures(news, num_topics=5, random_state=seed, **GENSIM),
        }
        sections = news.metadata["section"]
        scores.append(
            {
                name: normalized_mutual_info_score(sections, theta.argmax(axis=1))
                for name, theta in mixtures.items()
            }
        )
    return pd.DataFrame(scores).rename_axis("seed")


def run() -> pd.DataFrame:
    """The table, with a last row for the means."""
    table = section_agreement(tl.datasets.bbc_news())
    return pd.concat([table, table.mean().to_frame("mean").T])
