import numpy as np
import pandas as pd


def test_new_text_gets_its_coverage_and_a_flag_if_nothing_is_known(model, themed):
    texts = pd.Series(["The pizza, the kimchi and the oven of a yeti", "kimchi", None], list("abc"))
    table = model.fit(themed).apply(texts)
    assert table.index.tolist() == list("abc") and table["coverage"].tolist() == [0.5, 0, 0]
    assert table["unknown"].tolist() == [2, 1, 0] and table["empty"].tolist() == [False, True, True]
    weights = table[model.get_feature_names_out()]
    assert np.allclose(weights.iloc[0], model.transform(texts)[0])
    assert weights.iloc[1:].isna().all(axis=None) and table["topic"].isna().tolist() == [
        False,
        True,
        True,
    ]
    assert model.apply(["123"])["empty"].all()
