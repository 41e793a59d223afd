"""Dirichlet-multinomial regression: LDA in which a document's metadata sets its prior."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import digamma, gammaln
from sklearn.utils.validation import check_is_fitted

from topiclab.corpus.corpus import Corpus
from topiclab.corpus.documents import require_aligned
from topiclab.models.base import NewDocuments
from topiclab.models.checks import require_between, warn_unconverged
from topiclab.models.covariates import Design, as_list
from topiclab.models.gibbs.model import LEARN_FROM, GibbsModel, starting_alpha
from topiclab.models.gibbs.priors import LARGEST, SMALLEST, tally
from topiclab.models.probabilistic import normalize_rows

INTERCEPT_SIGMA = 10.0  # wide, so that the data alone set each topic's overall size
LBFGS_STEPS = 15  # λ starts from its last value, and will be refitted ten sweeps later


def log_posterior(
    lam: np.ndarray, x: np.ndarray, sigma: np.ndarray, cells: Any, lengths: Any
) -> tuple[float, np.ndarray]:
    """log P(Z | λ) + log p(λ), up to a constant, and its gradient with respect to λ (F, K).

    `x` (P, F) holds the distinct rows of covariates, and `sigma` (F, 1) the prior's widths.
    `cells` and `lengths` come from `tally`, which counts how many times each summand occurs.
    """
    alpha = np.exp(np.clip(x @ lam, -100, 100))  # only a wild trial step is ever clipped
    P, K = alpha.shape

    p, k, n, times = cells
    a = alpha[p, k]
    value = times @ (gammaln(a + n) - gammaln(a))
    by_alpha = np.bincount(p * K + k, times * (digamma(a + n) - digamma(a)), P * K).reshape(P, K)

    p, n, times = lengths
    A = alpha.sum(axis=1)[p]
    value -= times @ (gammaln(A + n) - gammaln(A))
    by_alpha -= np.bincount(p, times * (digamma(A + n) - digamma(A)), P)[:, None]

    return value - ((lam / sigma) ** 2).sum() / 2, x.T @ (alpha * by_alpha) - lam / sigma**2


def learn_lambda(
    lam: np.ndarray, x: np.ndarray, sigma: np.ndarray, n_dk: np.ndarray, prior_of: np.ndarray
) -> np.ndarray:
    """Climb `log_posterior` from λ by L-BFGS."""
    counts = tally(n_dk, prior_of)
    # Steps are taken in units of a rough guess at the curvature. Otherwise a rare category,
    # about which the data say little, would move far more slowly than a common one.
    curvature = 0.3 * (x.T * np.bincount(prior_of)) @ x + np.diag(sigma.ravel() ** -2)
    unit = np.linalg.inv(np.linalg.cholesky(curvature)).T

    def downhill(step: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = log_posterior(lam + unit @ step.reshape(lam.shape), x, sigma, *counts)
        return -value, -(unit.T @ gradient).ravel()

    options = {"maxiter": LBFGS_STEPS, "ftol": 0, "gtol": 0.01}
    step = minimize(downhill, np.zeros(lam.size), jac=True, method="L-BFGS-B", options=options).x
    return lam + unit @ step.reshape(lam.shape)


def _on_grid(values: np.ndarray, steps: np.ndarray | int) -> np.ndarray:
    """Round. The last bits differ between CPUs, and would send chains apart."""
    return np.round(values * steps) / steps


class DMR(GibbsModel):
    """Dirichlet-multinomial regression (Mimno and McCallum 2008): α_dk = exp(x_d · λ_k).

    λ is refitted every 10 sweeps from sweep 50.

    Args:
        n_topics: K, the number of topics.
        covariates: Names of metadata columns, and `Smooth` terms. Text, Boolean and categorical
            columns get a term for each category. Numbers and dates get one term, in standard
            deviations from their mean. Or a raw documents × features matrix, used as given.
            An intercept is always added.
        sigma: The standard deviation of the normal prior on each coefficient. The intercept's
            is 10.
        beta: The symmetric Dirichlet prior on a topic's words.
        learn_beta: Treat `beta` as a starting value, and refit it along with λ.
        max_iter: The number of sweeps.
        random_state: Seeds the chain.
        n_jobs: Threads, or -1 for all cores. More than one makes the sampler approximate, as each
            sees the topics' totals a little late. Each number of threads gives its own chain.

    Attributes:
        coef_: λ, as a table with a row for each term and a column for each topic. It is on the
            scale of log α. For shares, use `expected_shares`.
        alpha_: The training documents' priors, documents × topics.
    """

    def __init__(
        self,
        n_topics: int = 10,
        covariates: Any = None,
        *,
        sigma: float = 1.0,
        beta: float = 0.1,
        learn_beta: bool = True,
        max_iter: int = 1000,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_topics = n_topics
        self.covariates = covariates
        self.sigma = sigma
        self.beta = beta
        self.learn_beta = learn_beta
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: None = None, covariates: Any = None) -> Self:
        """Fit to a Corpus, texts or a matrix.

        `covariates` stands in for the Corpus's metadata: a table with the named columns or, if
        none were named, a raw feature matrix.
        """
        self._fit_corpus(self._take_in(X), covariates)
        return self._finish()

    def refit(self, X: Any, seed: int) -> Self:
        """Return a new model, fitted to the training documents X and covariates from `seed`."""
        check_is_fitted(self)
        twin = self.reseeded(seed)
        corpus, twin.design_ = twin._take_in(X), self.design_
        twin._fit_coded(corpus, self.features_[self.prior_of_])
        return twin._finish()

    def transform(self, X: Any, covariates: Any = None) -> np.ndarray:
        """θ for new documents, each under the prior that its own covariates give."""
        return self._labelled(self._transform(self.read(X, covariates)), X)

    def fit_transform(self, X: Any, y: None = None, covariates: Any = None) -> np.ndarray:
        """The same as `fit` and then `transform`, with the same covariates."""
        X = list(X) if isinstance(X, Iterator) else X
        self.fit(X, covariates=covariates)
        return self.transform(X, self._training_data(covariates)[1])

    def expected_shares(self, covariates: Any) -> pd.DataFrame:
        """The mean topic shares, α_k / Σα, of documents with these covariates.

        Pass a table, a raw matrix, or a dict such as `{"party": "Whig", "year": [1840, 1850]}`.
        The result has a row for each of its rows, and a column for each topic.
        """
        check_is_fitted(self)
        shares = normalize_rows(self._alpha(self.design_.encode(covariates)))
        index = covariates.index if isinstance(covariates, pd.DataFrame) else None
        return pd.DataFrame(shares, index, self.coef_.columns)

    @property
    def alpha_(self) -> np.ndarray:
        check_is_fitted(self)
        return self._alpha(self.features_)[self.prior_of_]

    def _training_data(self, data: Any) -> tuple[list[Any] | None, Any]:
        """The named covariates (None for a raw matrix), and the data that holds them, if given."""
        named = self.covariates
        is_numeric = getattr(getattr(named, "dtype", None), "kind", "O") in "biuf"
        if is_numeric or np.ndim(named) == 2:
            return None, named if data is None else data
        if named is None:
            return ([] if data is None else None), data
        return as_list(named), data

    def _fit_corpus(self, corpus: Corpus, data: Any) -> None:
        require_between("sigma", self.sigma, 1e-3, 1e3)
        named, data = self._training_data(data)
        require_aligned(corpus.metadata, data)
        data = corpus.metadata if data is None else data
        self.design_ = Design(named, data)
        self._fit_coded(corpus, self._encode(data, len(corpus)))

    def _fit_coded(self, corpus: Corpus, x: np.ndarray) -> None:
        self.features_, prior_of = np.unique(x, axis=0, return_inverse=True)
        self.prior_of_ = prior_of.ravel().astype(np.uint32)
        terms = pd.Index(self.design_.terms, name="term")
        self.coef_ = pd.DataFrame(0.0, terms, pd.RangeIndex(self.n_topics, name="topic"))
        self.coef_.iloc[0] = _on_grid(np.log(starting_alpha(self.n_topics)), 1024)
        self._start_chain(corpus)
        if self.max_iter < LEARN_FROM:
            warn_unconverged(f"λ stays at 0 until sweep {LEARN_FROM}. Raise max_iter.")

    def _encode(self, data: Any, n_documents: int) -> np.ndarray:
        no_data = data is None or not self.design_.coders
        x = self.design_.encode(pd.DataFrame(index=range(n_documents)) if no_data else data)
        if len(x) != n_documents:
            raise ValueError(
                f"The covariates have {len(x)} rows for {n_documents} documents. As a Corpus's "
                "metadata, they would follow it through subsets and cross-validation."
            )
        return x

    def _alpha(self, x: np.ndarray) -> np.ndarray:
        return np.exp(_on_grid(x @ self.coef_.to_numpy(), 4096).clip(*np.log([SMALLEST, LARGEST])))

    def _alpha_rows(self) -> tuple[np.ndarray, np.ndarray]:
        return self._alpha(self.features_), self.prior_of_

    def _new_alpha(self, documents: NewDocuments) -> np.ndarray:
        return self._alpha(self._encode(documents.covariates, documents.counts.shape[0]))

    def _learn_priors(self) -> None:
        x = self.features_
        sigma = np.array([INTERCEPT_SIGMA] + [self.sigma] * (x.shape[1] - 1))[:, None]
        lam = learn_lambda(self.coef_.to_numpy(), x, sigma, self.chain_.n_dk, self.prior_of_)
        # About three decimals, or more for a raw feature whose values are large.
        steps = 1024 * 2 ** np.frexp(abs(x).max(axis=0).clip(0.5))[1].astype(float)[:, None]
        self.coef_ = pd.DataFrame(_on_grid(lam, steps), self.coef_.index, self.coef_.columns)
        if self.learn_beta:
            self._learn_beta()
