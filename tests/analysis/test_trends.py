import numpy as np
import pandas as pd
import pytest

import topiclab as tl
from tests.samples import EMPTY_ROW
from topiclab.analysis.trends import periods


@pytest.fixture
def dated(themed):
    months = np.resize(["2017-08-20", "2019-04-03", "2019-05-31"], len(themed))
    themed.metadata["date"] = pd.to_datetime(months)
    return themed


def test_every_period_has_a_row_and_empty_ones_have_no_shares(dated):
    model = tl.PLSA(3, random_state=0).fit(dated)
    table = tl.topics_over_time(model, "date")
    assert table["documents"].tolist() == [20, *[0] * 19, 19, 20]
    assert table.iloc[1:20, 1:].isna().all(axis=None)
    april = [row for row in range(1, 60, 3) if row != EMPTY_ROW]
    assert np.allclose(table.loc["2019-04-01"].iloc[1:], model.doc_topic_[april].mean(axis=0))


def test_no_line_crosses_a_gap(dated):
    counts, *panels = tl.plot_trends(tl.PLSA(3, random_state=0).fit(dated), "date")
    assert [segment[1, 1] for segment in counts.collections[0].get_segments()][-2:] == [19, 20]
    for ax in panels:
        assert np.isnan(ax.lines[0].get_ydata()[1:20]).all() and len(ax.patches) == 1
    panels[0].figure.canvas.draw()


def test_undated_documents_are_counted_in_a_warning(dated):
    dated.metadata.loc["doc0", "date"] = pd.NaT
    with pytest.warns(UserWarning, match="1 documents have no 'date'"):
        table = tl.topics_over_time(tl.PLSA(3).fit(dated), "date", "year")
    assert table["documents"].tolist() == [19, 0, 39]


@pytest.mark.parametrize(
    "values, n_periods",
    [
        (range(1790, 2027), 48),
        ([1992, 1996, 2004], 4),
        ([7, 7], 1),
        (["2001-01-01", "2002-01-01", "2003-01-01"], 3),
        (pd.date_range("2020-01-01", periods=30, tz="Asia/Seoul"), 30),
        (pd.date_range("1500-01-01", periods=3, freq="YS", unit="s"), 3),
    ],
)
def test_the_default_period_suits_the_data(values, n_periods):
    places, starts = periods(pd.Series(values))
    assert len(starts) == n_periods == places.max() + 1


def test_bad_input(dated):
    model = tl.PLSA(3).fit(dated)
    for arguments, cause in [(["theme"], "dates or numbers"), (["date", 3], "must be one of")]:
        with pytest.raises(ValueError, match=cause):
            tl.topics_over_time(model, *arguments)
