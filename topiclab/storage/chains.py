"""A Gibbs chain in a form that does not depend on how the sampler lays out its memory."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from topiclab.models.gibbs.chain import MAX_THREADS, Chain


def chain_parts(chain: Chain) -> tuple[Any, ...]:
    """The counts, each token's topic, and each token's place in its word's list of topics.

    The places change no probability, but they decide which topic a random number picks.
    """
    state, order = chain.state, chain.column_order()
    cells = (chain.documents().astype(np.int32), chain.columns[state.words].astype(np.int32))
    counts = csr_array(
        (np.ones(len(order), np.int32), cells), (len(state.n_dk), len(chain.columns))
    )
    z = chain.token_topics()[order]
    return (
        counts,
        z,
        state.slots[order],
        len(state.n_k),
        int(chain.seed),
        chain.n_sweeps,
        chain.n_threads,
    )


def rebuild_chain(
    counts: csr_array,
    z: np.ndarray,
    places: np.ndarray,
    K: int,
    seed: int,
    n_sweeps: int,
    n_threads: int,
) -> Chain:
    """Every count is worked out afresh, so no file can give the sampler an inconsistent state."""
    if (
        K < 1
        or not 1 <= n_threads <= MAX_THREADS
        or (counts.data < 0).any()
        or z.dtype != np.uint16
        or z.max() >= K
    ):
        raise ValueError("the chain holds an impossible count or topic")
    chain = Chain(counts.astype(np.int64), K, seed, n_threads)
    state, back = chain.state, np.argsort(chain.column_order())
    z, places, chain.n_sweeps = z[back], places[back], int(n_sweeps)
    pairs, first, pair_of, n = np.unique(state.words.astype(np.int64) * K + z, True, True, True)
    words, topics = np.divmod(pairs, K)
    ranks = np.argsort(np.lexsort((places[first], words))) - np.searchsorted(words, words)
    state.slots[:] = ranks[pair_of]
    state.list_size[:] = np.bincount(words, minlength=len(state.list_size))
    state.counts[:], listed = 0, state.list_start[words] + ranks
    state.topics[listed], state.counts[listed] = topics, n
    cells = np.bincount(chain.documents() * K + z, minlength=state.n_dk.size)
    state.n_dk[:], state.n_k[:] = cells.reshape(-1, K), np.bincount(z, minlength=K)
    return chain
