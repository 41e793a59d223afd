import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import topiclab as tl


class Rounding:
    """The checks pass fractions, and a Gibbs sampler needs whole counts."""

    def _validated(self, X, reset):
        counts = super()._validated(X, reset)
        counts.data = np.ceil(counts.data)
        return counts


class RoundingLDA(Rounding, tl.LDA):
    pass


class RoundingDMR(Rounding, tl.DMR):
    pass


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@parametrize_with_checks(
    [
        tl.LSA(2),
        tl.PLSA(2, n_init=1),
        RoundingLDA(2, max_iter=20),
        RoundingDMR(2, max_iter=60),
        tl.OnlineLDA(2),
        tl.NMF(2),
        tl.NMF(2, loss="kl"),
        tl.SphericalKMeans(2, n_init=2),
    ]
)
def test_estimator_checks(estimator, check):
    check(estimator)
