"""Held-out perplexity, with one definition for every probabilistic model."""

from typing import Any

import numpy as np

from topiclab.analysis.inputs import require_probabilities
from topiclab.corpus.counting import require_whole
from topiclab.models.checks import require_between
from topiclab.models.completion import SMOOTHING


class Perplexity(float):
    """A number that also says what it was measured on.

    Attributes:
        n_scored: The tokens that were hidden from the model and scored.
        n_unknown: The tokens left out because training never saw their word. Stop words, and
            those that `max_df` removed, are not counted.
    """

    n_scored: int
    n_unknown: int

    def __repr__(self) -> str:
        return (
            f"{self:,.1f} ({self.n_scored:,} tokens scored; {self.n_unknown:,} unknown, left out)"
        )


def perplexity(
    model: Any, held_out: Any, smoothing: float = SMOOTHING, covariates: Any = None
) -> Perplexity:
    """Perplexity by document completion: exp(−log-likelihood per scored token). Lower is better.

    Each document's known tokens are dealt into two halves. The model infers θ from one, and
    gives each token of the other the probability (1 − ε) Σ_k θ_k φ_kw + ε / V. The small
    uniform part keeps pLSA's zeros from making the result infinite, and every model gets it.
    A uniform model scores V. Compare only models that share a vocabulary.

    Args:
        model: A fitted model with probabilities, which is any but LSA.
        held_out: A Corpus, texts or a count matrix that the model was not fitted on.
        smoothing: ε.
        covariates: For DMR, if the held-out documents' metadata does not hold them.
    """
    require_probabilities(model, "Perplexity")
    require_between("smoothing", smoothing, 0, 1)
    documents = model.read(held_out, covariates)
    require_whole(documents.counts, "Perplexity")
    log_likelihood, n_scored = model.complete(documents, smoothing)
    result = Perplexity(np.exp(-log_likelihood / n_scored))
    result.n_scored, result.n_unknown = round(n_scored), round(documents.unknown.sum())
    return result
