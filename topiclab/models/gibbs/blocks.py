"""One sweep on several threads, after Yan, Xu and Qi (2009).

Documents and words are each cut into P blocks. In round r, thread p samples the tokens of
document block p that belong to word block p + r. No two threads then share a document or a word,
so n_dk and n_kw stay exact. Only n_k is out of date: each thread sees its own changes to it, and
not the others', until the round ends.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from topiclab.models.gibbs.tuned import State, close_gaps, tuned_sweep


class Blocks:
    """The P × P parts of a state whose words are these blocks of the columns of `counts`."""

    def __init__(self, state: State, counts: csr_array, blocks: list[np.ndarray]) -> None:
        self.word_edges = np.cumsum([0, *map(len, blocks)])
        lengths = state.doc_end - state.doc_start
        work = np.concatenate([[0], (lengths + len(state.n_k) / 8).cumsum()])  # setting up c too
        self.doc_edges = np.searchsorted(work, np.linspace(0, work[-1], len(blocks) + 1))
        self.doc_edges[-1] = len(lengths)
        # A document's tokens are sorted by word, so each word block is one run of them.
        self.cuts = [state.doc_start]
        for columns in blocks[:-1]:
            sizes = counts @ np.bincount(columns, minlength=counts.shape[1])
            self.cuts.append(self.cuts[-1] + sizes.astype(np.int64))
        self.cuts.append(state.doc_end)

    def sweep(
        self,
        state: State,
        alpha: np.ndarray,
        prior_of: np.ndarray,
        beta: np.float32,
        seed: np.uint64,
    ) -> float:
        """Resample every token, and return the change in log P(W, Z)."""
        P, v_beta, gain = len(self.cuts) - 1, len(state.list_size) * float(beta), 0.0

        def sample(p: int, block: int) -> tuple[float, np.ndarray]:
            own = slice(*self.doc_edges[p : p + 2])
            start, end, n_k = self.cuts[block][own], self.cuts[block + 1][own], state.n_k.copy()
            part = state._replace(doc_start=start, doc_end=end, n_dk=state.n_dk[own], n_k=n_k)
            return tuned_sweep(part, alpha, prior_of[own], beta, seed), n_k

        def totals_term(n_k: np.ndarray) -> float:
            return -gammaln(n_k + v_beta).sum()

        with ThreadPoolExecutor(P - 1) as pool:
            for r in range(P):
                others = [pool.submit(sample, p, (p + r) % P) for p in range(1, P)]
                gains, seen = zip(sample(0, r), *(each.result() for each in others), strict=True)
                before = state.n_k.copy()
                state.n_k[:] += sum(n_k - before for n_k in seen)
                # Each thread's gain used its own n_k. Put the true change in that term's place.
                gain += sum(gains) - sum(map(totals_term, seen)) + (P - 1) * totals_term(before)
                gain += totals_term(state.n_k)
            spans = zip(
                self.cuts, self.cuts[1:], self.word_edges, self.word_edges[1:], strict=False
            )
            first, *rest = [(state._replace(doc_start=a, doc_end=b), v, w) for a, b, v, w in spans]
            others_closing = [pool.submit(close_gaps, *job) for job in rest]
            close_gaps(*first)
            for each in others_closing:
                each.result()
        return gain
