"""A Gibbs chain over the topics of a corpus's tokens. It can be run further at any time."""

import numpy as np
from scipy.sparse import coo_array, csr_array
from scipy.special import gammaln

from topiclab.corpus.counting import list_tokens, require_whole
from topiclab.models.gibbs.blocks import Blocks
from topiclab.models.gibbs.priors import tally
from topiclab.models.gibbs.tuned import State, close_gaps, deal_topics, tuned_sweep
from topiclab.models.kernels import random_bits

MAX_TOPICS = 10_000
MAX_THREADS = 256
MAX_TOKENS = 2_000_000_000
MAX_REPEATS = 2**24  # of one word, or in one document: float32 counts exactly up to here


class Chain:
    """Z for a documents × words matrix of whole counts, starting from random topics."""

    def __init__(self, counts: csr_array, n_topics: int, seed: int, n_threads: int = 1) -> None:
        require_samplable(counts)
        frequency = counts.sum(axis=0).astype(np.int64)
        if n_topics > MAX_TOPICS:
            raise ValueError(f"The sampler takes up to {MAX_TOPICS:,} topics. Use fewer.")
        if frequency.max() > MAX_REPEATS:
            raise ValueError(f"A word occurs over {MAX_REPEATS:,} times. Make it a stop word.")
        # Words are renumbered, commonest first: neighbouring tokens then have lists of
        # similar length, and the busiest lists share the CPU's cache.
        # They are dealt in turn into a block for each thread.
        ranked = np.argsort(-frequency, kind="stable")
        dealt = [ranked[p::n_threads] for p in range(n_threads)]
        self.columns, self.n_threads = np.concatenate(dealt), n_threads
        doc_start, words = _renumbered_tokens(counts, self.columns)
        room = (np.minimum(frequency[self.columns], n_topics) + 3) // 4 * 4  # read four at a time
        self.state = State(
            doc_start[:-1],
            doc_start[1:],
            words,
            slots=np.zeros(len(words), np.uint16),
            list_start=np.concatenate([[0], room.cumsum()]).astype(np.uint32),
            list_size=np.zeros(len(room), np.uint16),
            topics=np.zeros(room.sum(), np.uint16),
            counts=np.zeros(room.sum(), np.float32),
            n_dk=np.zeros((counts.shape[0], n_topics), np.float32),
            n_k=np.zeros(n_topics, np.int32),
        )
        self.seed, self.n_sweeps = np.uint64(seed), 0
        self.blocks = Blocks(self.state, counts, dealt)
        deal_topics(self.state, self._stream())

    def sweep(self, alpha: np.ndarray, prior_of: np.ndarray, beta: float) -> float:
        """Resample every token once, and return the change in log P(W, Z).

        `alpha` has a row for each distinct prior, and document d uses row `prior_of[d]`.
        """
        self.n_sweeps += 1
        settings = (alpha.astype(np.float32), prior_of, np.float32(beta), self._stream())
        if self.n_threads > 1:
            return self.blocks.sweep(self.state, *settings)
        gain = tuned_sweep(self.state, *settings)
        close_gaps(self.state, 0, len(self.columns))
        return gain

    def _stream(self) -> np.uint64:
        return np.uint64(random_bits(self.seed, self.n_sweeps))

    @property
    def n_dk(self) -> np.ndarray:
        """Tokens by document and topic, (D, K)."""
        return self.state.n_dk

    @property
    def n_kw(self) -> coo_array:
        """Tokens by topic and word, sparse (K, V)."""
        state = self.state
        used = np.flatnonzero(state.counts > 0)
        words = np.repeat(self.columns, np.diff(state.list_start))[used]
        shape = (len(state.n_k), len(self.columns))
        return coo_array((state.counts[used].astype(float), (state.topics[used], words)), shape)

    def assignments(self) -> np.ndarray:
        """Each token's topic: document by document, and within one in the order of the columns."""
        return self.token_topics()[self.column_order()].astype(np.int32)

    def token_topics(self) -> np.ndarray:
        """The topic of each of the state's tokens."""
        state = self.state
        return state.topics[state.list_start[state.words] + state.slots]

    def documents(self) -> np.ndarray:
        """The document of each of the state's tokens."""
        return np.repeat(np.arange(len(self.n_dk)), self.state.doc_end - self.state.doc_start)

    def column_order(self) -> np.ndarray:
        """Where in the state each token of `assignments` is."""
        keys = self.documents() * len(self.columns) + self.columns[self.state.words]
        return np.argsort(keys, kind="stable")

    def log_joint(self, alpha: np.ndarray, prior_of: np.ndarray, beta: float) -> float:
        """log P(Z) + log P(W | Z), with θ and φ integrated out. A count of zero adds nothing."""
        (p, k, n, times), (q, length, repeats) = tally(self.n_dk, prior_of)
        v_beta, counts = len(self.columns) * beta, self.state.counts
        return (
            _log_rising(alpha[p, k], n, times)
            - _log_rising(alpha.sum(axis=1)[q], length, repeats)
            + _log_rising(beta, *np.unique(counts[counts > 0], return_counts=True))
            - _log_rising(v_beta, self.state.n_k, 1)
        )


def _log_rising(a: np.ndarray | float, n: np.ndarray, times: np.ndarray | int) -> float:
    """Σ times × log [Γ(a + n) / Γ(a)]."""
    return float((times * (gammaln(a + n.astype(float)) - gammaln(a))).sum())


def _renumbered_tokens(counts: csr_array, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`list_tokens` with the words in this order, a part at a time so as not to copy the matrix."""
    starts = np.concatenate([[0], counts.sum(axis=1).astype(np.int64).cumsum()])
    words = np.empty(starts[-1], np.uint32)
    step = 1 + 4_000_000 * counts.shape[0] // (counts.nnz + 1)
    for first in range(0, counts.shape[0], step):
        _, part = list_tokens(counts[first : first + step].tocsc()[:, columns].tocsr())
        words[starts[first] : starts[first] + len(part)] = part
    return starts, words


def require_samplable(counts: csr_array) -> None:
    """Refuse weights, and counts too large to spell out as tokens."""
    require_whole(counts, "A Gibbs sampler")
    lengths = (counts if counts.data.max(initial=0) <= MAX_TOKENS else 1.0 * counts).sum(axis=1)
    if lengths.max() > MAX_REPEATS or lengths.sum() > MAX_TOKENS:
        raise ValueError(
            f"The sampler takes up to {MAX_TOKENS:,} tokens, and {MAX_REPEATS:,} in a document. "
            f"Here there are {lengths.sum():,.0f}, and {lengths.max():,.0f} in the longest. "
            "Check that these are counts, and use fewer or shorter documents."
        )
