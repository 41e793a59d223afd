"""`tl.ldavis`, and the panel that it returns."""

from dataclasses import dataclass
from typing import Any

from topiclab.atomic import PathName, replacing
from topiclab.display.ldavis import page
from topiclab.display.ldavis.inputs import ARRAYS, from_arrays, from_model
from topiclab.display.ldavis.layout import LAYOUTS, jensen_shannon
from topiclab.display.ldavis.tables import panel_data
from topiclab.models.checks import require_between, require_count

MAX_TOPICS, MAX_TERMS = 2000, 500


@dataclass(frozen=True, repr=False)
class Panel:
    """An LDAvis panel. It shows itself in a notebook, and needs no network.

    Attributes:
        data: Its numbers, in pyLDAvis's format.
        html: The whole page.
    """

    data: dict[str, Any]
    html: str

    def save(self, path: PathName) -> None:
        """Write the panel as one HTML file."""
        with replacing(path) as file:
            file.write(self.html.encode())

    def _repr_html_(self) -> str:
        return page.frame(self.html, self.data)

    def __repr__(self) -> str:
        salient = ", ".join(self.data["tinfo"]["Term"][: min(5, self.data["R"])])
        return f"Panel({len(self.data['mdsDat']['x'])} topics; most salient: {salient})"


def ldavis(
    model: Any = None,
    corpus: Any = None,
    layout: str = "pcoa",
    *,
    n_terms: int = 30,
    vocabulary: Any = None,
    **arrays: Any,
) -> Panel:
    """The LDAvis panel (Sievert and Shirley 2014): a map of the topics, and their words.

    Topic k of the panel is topic k of the model, and its slider ranks words as
    `top_words(relevance=λ)` does.

    Args:
        model: Any topiclab model but LSA, a gensim topic model, or scikit-learn's `NMF` or
            `LatentDirichletAllocation`.
        corpus: The training documents, which topiclab's own models do not need. For gensim, a
            Corpus or its own bags of words. For scikit-learn, the matrix that it was fitted on,
            or a Corpus if that was its counts.
        layout: "pcoa" (principal coordinates) or "tsne".
        n_terms: The number of words to list, up to 500.
        vocabulary: The word of each column, for a model that was fitted on a bare matrix.
        arrays: In place of a model, pyLDAvis's five inputs by name: `topic_term_dists`,
            `doc_topic_dists`, `doc_lengths`, `vocab` and `term_frequency`. The last only tells
            which words occur at all; totals come from the other arrays.
    """
    if not isinstance(layout, str) or layout not in LAYOUTS:
        raise ValueError("layout, the third argument, must be 'pcoa' or 'tsne'.")
    require_count("n_terms", n_terms)
    require_between("n_terms", n_terms, 1, MAX_TERMS)
    if arrays and (model is not None or set(arrays) != set(ARRAYS)):
        raise ValueError(f"Unexpected {sorted(arrays)}. Pass a model, or all five of {ARRAYS}.")
    topics = from_arrays(**arrays) if arrays else from_model(model, corpus, vocabulary)
    if len(topics.phi) > MAX_TOPICS:
        raise ValueError(f"A panel holds up to {MAX_TOPICS:,} topics. Fit fewer.")
    place, axis, name = LAYOUTS[layout]
    data = panel_data(topics, place(jensen_shannon(topics.phi)), axis, int(n_terms))
    return Panel(data, page.page(data, name))
