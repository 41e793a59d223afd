import numpy as np
import pytest

import topiclab as tl


@pytest.fixture
def fitted(themed):
    themed.metadata["price $"] = np.arange(len(themed))
    return tl.PLSA(3, random_state=0).fit(themed).name_topics([r"$\bad{$", "학교", "<b>"])


def test_intervals_are_drawn_in_points_beside_their_own_topic(fitted, themed):
    effects = tl.estimate_effect(fitted, themed, "theme", baseline="food", refits=1)
    axes = tl.plot_effects(effects)
    axes[0].figure.canvas.draw()
    labels = [label.get_text() for label in axes[0].get_yticklabels()]
    for ax, (_, rows) in zip(axes, effects.groupby("term", sort=False), strict=True):
        for row, ends in zip(rows.itertuples(), ax.collections[0].get_segments(), strict=True):
            assert np.allclose(ends[:, 0], [100 * row.lower, 100 * row.upper])
            assert labels[int(ends[0, 1])] == f"{row.topic}: {row.name}"


def test_a_curve_gets_a_panel_for_each_topic(fitted, themed):
    effects = tl.estimate_effect(fitted, themed, [tl.Smooth("price $", 3), "theme"], refits=0)
    with pytest.raises(ValueError, match="Smooth by itself"):
        tl.plot_effects(effects)
    axes = tl.plot_effects(effects[effects["covariate"] == "price $"], topics=[0, 2])
    axes[0].figure.canvas.draw()
    assert [ax.get_title("left") for ax in axes] == [r"0: $\bad{$", "2: <b>"]
