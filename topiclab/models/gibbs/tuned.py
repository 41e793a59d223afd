"""The Gibbs sweep that `fit` runs. It draws from the same conditional as the plain sweep.

With c_k = (n_dk + α_dk) / (n_k + Vβ), a token's weights fall into three buckets:

    stay      c_old (n_old,w + β), with the token left out   most tokens end here
    listed    c_k n_kw, for the few other topics that hold the word
    unlisted  c_k β, for every other topic                   rarely drawn; its sum is kept

The split follows Yao, Mimno and McCallum (2009). Indices are unsigned, which spares Numba a
test for negative ones, and lists are read four entries at a time, which spares the CPU most
of its wrong guesses about where a list ends.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import float32, float64, uint64

from topiclab.models.kernels import exact, inlined, uniform

ONE, TWO, THREE, FOUR = (uint64(n) for n in range(1, 5))
GROUPS = uint64(16)  # topic k is in group k % 16; the groups' sums of c shorten a search
TOKEN = float32(1)


class State(NamedTuple):
    """Z and its counts. Word w lists its topics from `list_start[w]`, padded with zero counts."""

    doc_start: np.ndarray  # (D,) where each document's tokens begin
    doc_end: np.ndarray  # (D,) and where they end
    words: np.ndarray  # (N,) each token's word
    slots: np.ndarray  # (N,) the place of each token's topic in its word's list
    list_start: np.ndarray  # (V + 1,)
    list_size: np.ndarray  # (V,)
    topics: np.ndarray  # all the lists' topics
    counts: np.ndarray  # n_kw for each of them
    n_dk: np.ndarray  # (D, K)
    n_k: np.ndarray  # (K,)


@exact
def tuned_sweep(
    state: State, alpha: np.ndarray, prior_of: np.ndarray, beta: float32, seed: uint64
) -> float:
    """Resample every token, and return the change in log P(W, Z).

    Document d has the prior `alpha[prior_of[d]]`.
    """
    doc_start, doc_end, words, slots, list_start, list_size, topics, counts, n_dk, n_k = state
    K, v_beta = len(n_k), float32(len(list_size)) * beta
    c, c_group = np.zeros(-(-K // 16) * 16, float32), np.zeros(GROUPS)
    c_out = np.zeros(K, float32)  # c_k as it would be with one token fewer
    gain, log_gain = 1.0, 0.0
    for d in range(len(n_dk)):
        n, a = n_dk[d], alpha[prior_of[d]]
        for k in range(K):
            c[k] = _factor(n[k], a[k], n_k[k], v_beta)
            c_out[k] = _factor(n[k] - TOKEN, a[k], n_k[k] - 1, v_beta)
        c_sum = _sum_groups(c, c_group)

        for i in range(uint64(doc_start[d]), uint64(doc_end[d])):
            w = uint64(words[i])
            first = uint64(list_start[w])
            end, slot = first + uint64(list_size[w]), first + uint64(slots[i])
            old, others = uint64(topics[slot]), counts[slot] - TOKEN  # leave this token out
            counts[slot] = 0
            stay = c_out[old] * (others + beta)
            listed = _listed_weight(c, topics, counts, first, end)
            unlisted = beta * float32(c_sum - c[old])
            u = uniform(seed, i) * (listed + (unlisted + stay))
            if u >= listed + unlisted:
                counts[slot] = others + TOKEN
                continue

            if u < listed:
                new_slot = _pick_listed(c, topics, counts, first, u)
                counts[slot] = others
            else:
                counts[slot] = others
                topic = _pick_unlisted(c, c_group, old, float64(u - listed) / beta)
                new_slot = _find_slot(topics, counts, first, end, topic)
                list_size[w] += new_slot == end
            new, slots[i] = uint64(topics[new_slot]), new_slot - first

            n[old] -= TOKEN
            n_k[old] -= 1
            c_sum += _change(c_group, old, c[old], c_out[old])
            c[old], c_out[old] = c_out[old], _factor(n[old] - TOKEN, a[old], n_k[old] - 1, v_beta)
            gain *= c[new] * (counts[new_slot] + beta) / stay  # P(W, Z) after / before
            counts[new_slot] += TOKEN
            n[new] += TOKEN
            n_k[new] += 1
            c_out[new], c[new] = c[new], _factor(n[new], a[new], n_k[new], v_beta)
            c_sum += _change(c_group, new, c_out[new], c[new])
            if not 1e-200 < gain < 1e200:
                gain, log_gain = 1.0, log_gain + np.log(gain)
    return log_gain + np.log(gain)


@inlined
def _factor(n_dk: float32, alpha: float32, n_k: int, v_beta: float32) -> float32:
    return (n_dk + alpha) / (float32(n_k) + v_beta)


@inlined
def _sum_groups(c: np.ndarray, c_group: np.ndarray) -> float:
    """Fill `c_group` and return its total. Four sums run side by side, so none waits long."""
    total = 0.0
    for g in range(0, 16, 4):
        one = two = three = four = 0.0
        for k in range(g, len(c), 16):
            j = uint64(k)
            one, two = one + c[j], two + c[j + ONE]
            three, four = three + c[j + TWO], four + c[j + THREE]
        c_group[g], c_group[g + 1], c_group[g + 2], c_group[g + 3] = one, two, three, four
        total += (one + two) + (three + four)
    return total


@inlined
def _change(c_group: np.ndarray, k: uint64, before: float32, after: float32) -> float64:
    """Record a change in c_k in its group's sum, and return it."""
    step = float64(after) - before
    c_group[k % GROUPS] += step
    return step


@inlined
def _running_four(c: np.ndarray, topics: np.ndarray, counts: np.ndarray, j: uint64) -> Any:
    """The running sums of c_k n_kw over four entries of a list."""
    first, third = c[topics[j]] * counts[j], c[topics[j + TWO]] * counts[j + TWO]
    two = first + c[topics[j + ONE]] * counts[j + ONE]
    return first, two, two + third, two + (third + c[topics[j + THREE]] * counts[j + THREE])


@inlined
def _listed_weight(
    c: np.ndarray, topics: np.ndarray, counts: np.ndarray, j: uint64, end: uint64
) -> float32:
    total = float32(0)
    while True:
        total += _running_four(c, topics, counts, j)[3]
        j += FOUR
        if j >= end:
            return total


@inlined
def _pick_listed(
    c: np.ndarray, topics: np.ndarray, counts: np.ndarray, j: uint64, u: float32
) -> uint64:
    """Repeats `_listed_weight`'s sums to the bit, so it never ends on a count of zero."""
    total = float32(0)
    while True:
        one, two, three, four = _running_four(c, topics, counts, j)
        if u < total + four:
            return (
                j + uint64(total + one <= u) + uint64(total + two <= u) + uint64(total + three <= u)
            )
        total += four
        j += FOUR


@inlined
def _pick_unlisted(c: np.ndarray, c_group: np.ndarray, old: uint64, u: float64) -> uint64:
    """Draw a group, then a topic other than `old`, by c. If rounding overshoots, keep `old`."""
    k = uint64(0)
    while k < GROUPS - ONE:
        weight = c_group[k] - (c[old] if k == old % GROUPS else 0.0)
        if u < weight:
            break
        u -= weight
        k += ONE
    while k < uint64(len(c)):
        u -= c[k] if k != old else 0.0
        if u < 0:
            return k
        k += GROUPS
    return old


@inlined
def _find_slot(
    topics: np.ndarray, counts: np.ndarray, first: uint64, end: uint64, topic: uint64
) -> uint64:
    """Where `topic` is in a word's list. If it is new, it takes the first free place."""
    j = first
    while j < end and topics[j] != topic:
        j += ONE
    if j == end:
        j = first
        while counts[j] > 0:
            j += ONE
        topics[j] = topic
    return j


@exact
def close_gaps(state: State, first_word: int, end_word: int) -> None:
    """Drop the entries whose count has fallen to zero, so that these words' lists stay short."""
    doc_start, doc_end, words, slots, list_start, list_size, topics, counts, _, _ = state
    moved_to = np.empty_like(topics)
    for w in range(first_word, end_word):
        first, size = uint64(list_start[w]), uint64(0)
        for j in range(first, first + uint64(list_size[w])):
            n, counts[j], moved_to[j] = counts[j], 0, size
            topics[first + size], counts[first + size] = topics[j], n
            size += uint64(n > 0)
        list_size[w] = size
    for d in range(len(doc_start)):
        for i in range(uint64(doc_start[d]), uint64(doc_end[d])):
            slots[i] = moved_to[uint64(list_start[words[i]]) + uint64(slots[i])]


@exact
def deal_topics(state: State, seed: uint64) -> None:
    """Fill an empty state: give every token a topic at random."""
    doc_start, doc_end, words, slots, list_start, list_size, topics, counts, n_dk, n_k = state
    slot_of = np.zeros((len(list_size), len(n_k)), np.uint16)  # counting from 1; 0 is unlisted
    for d in range(len(n_dk)):
        for i in range(doc_start[d], doc_end[d]):
            w, k = words[i], int(float64(uniform(seed, i)) * len(n_k))
            if not slot_of[w, k]:
                list_size[w] += 1
                slot_of[w, k] = list_size[w]
            slots[i] = slot_of[w, k] - 1
            topics[list_start[w] + slots[i]] = k
            counts[list_start[w] + slots[i]] += TOKEN
            n_dk[d, k] += TOKEN
            n_k[k] += 1
