"""The variational updates of LDA. E[log x] under a Dirichlet is ψ(its count) − ψ(their total)."""

import numpy as np
from scipy.special import digamma, gammaln

from topiclab.models.kernels import fast, inlined

MAX_ROUNDS = 200


@inlined
def exp_digamma(x: np.ndarray, out: np.ndarray) -> None:
    """exp ψ(x), to nine digits. It is close to x − ½, unless x is small."""
    for k in range(len(x)):
        a = x[k]
        # ψ(a) = ψ(a + 6) − Σ 1 / (a + i) for i < 6, and those fractions pair off.
        p, h = a * (a + 5), 1 / (a + 5.5)
        steps = (2 * a + 5) * (3 * p * p + 20 * p + 24) / (p * (p + 4) * (p + 6))
        series = a + 5.5 + h * (1 / 24 + h * h * (-37 / 5760 + h * h * (10313 / 2903040)))
        out[k] = series * np.exp(-steps) if steps < 230 else 1e-100


@fast
def e_step(
    indptr: np.ndarray,
    words: np.ndarray,
    n: np.ndarray,
    phi: np.ndarray,
    alpha: np.ndarray,
    tol: float,
    n_wk: np.ndarray,
) -> tuple[np.ndarray, float]:
    """Repeat q_dwk ∝ exp ψ(γ_dk) φ̃_wk and γ_dk = α_k + Σ_w n_dw q_dwk, a document at a time.

    Takes a CSR matrix's three arrays, and φ̃ = exp E[log φ] with a row for each word (V, K).
    Returns γ (D, K). Unless `n_wk` is empty, it also adds Σ_d n_dw q_dwk to that, and returns
    Σ n_dw log Σ_k exp ψ(γ_dk) φ̃_wk.
    """
    K, log_p = len(alpha), 0.0
    gamma, theta = np.empty((len(indptr) - 1, K)), np.empty(K)
    for d in range(len(gamma)):
        own = slice(indptr[d], indptr[d + 1])
        n_w, phi_wk, g = n[own], phi[words[own]], gamma[d]
        g[:] = alpha + n_w.sum() / K
        for _ in range(MAX_ROUNDS if len(n_w) else 0):
            exp_digamma(g, theta)
            ratio = n_w / (phi_wk @ theta)  # so q_dwk n_dw = θ_k φ̃_wk ratio_w
            new = alpha + theta * (ratio @ phi_wk)
            change, g[:] = np.abs(new - g).sum(), new
            if change < tol * n_w.sum():
                break
        exp_digamma(g, theta)
        for i, w in enumerate(words[own] if len(n_wk) else words[:0]):
            p = phi_wk[i] @ theta
            log_p += n_w[i] * np.log(p)
            for k in range(K):
                n_wk[w, k] += n_w[i] / p * theta[k] * phi_wk[i, k]
    return gamma, log_p


@fast
def expected_topics(lam: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """φ̃ = exp[ψ(λ_wk) − ψ(Σ_w λ_wk)], for some of the rows of λ (V, K)."""
    phi, below = np.empty_like(lam), np.empty_like(totals)
    exp_digamma(totals, below)
    for w in range(len(lam)):
        exp_digamma(lam[w], phi[w])
        phi[w] /= below
    return phi


def dirichlet_gap(posterior: np.ndarray, prior: np.ndarray) -> float:
    """Σ over the rows of KL(Dirichlet(row) ‖ Dirichlet(prior))."""
    totals = posterior.sum(axis=1, keepdims=True)
    expected_log = digamma(posterior) - digamma(totals)
    constants = gammaln(totals).sum() - gammaln(posterior).sum()
    constants -= len(posterior) * (gammaln(prior.sum()) - gammaln(prior).sum())
    return float(constants + ((posterior - prior) * expected_log).sum())
