"""`tl.report`, and the page that it returns."""

from dataclasses import dataclass, replace
from html import escape
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from topiclab.analysis.audit import audit, time_column
from topiclab.analysis.comparisons import plan_comparisons
from topiclab.analysis.diagnostics import diagnostics
from topiclab.analysis.inputs import require_corpus
from topiclab.analysis.stability import Stability, as_refits, require_training_corpus
from topiclab.atomic import PathName, replacing
from topiclab.corpus.corpus import Corpus
from topiclab.display.ldavis import ldavis
from topiclab.display.ldavis.panel import MAX_TOPICS
from topiclab.display.report import findings
from topiclab.display.report.examples import examples
from topiclab.display.report.methods import describe_model, methods
from topiclab.display.style import topic_color
from topiclab.models.base import TopicModel
from topiclab.models.covariates import as_list
from topiclab.models.probabilistic import ProbabilisticModel

TEMPLATES = Environment(
    loader=PackageLoader("topiclab.display.report", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, repr=False)
class Report:
    """A page that needs no network. It shows itself in a notebook.

    Attributes:
        html: The whole page.
        topics: Its table of topics: `diagnostics`, and each one's `status` over the refits.
        methods: Its methods paragraph.
    """

    html: str
    topics: pd.DataFrame
    methods: str

    def save(self, path: PathName) -> None:
        """Write the report as one HTML file. It quotes some of the documents."""
        with replacing(path) as file:
            file.write(self.html.encode(errors="replace"))

    def _repr_html_(self) -> str:
        return (
            f'<div><iframe title="Report" sandbox="allow-scripts" srcdoc="{escape(self.html)}" '
            'style="width: 100%; height: 700px; border: 1px solid #ccc"></iframe></div>'
        )

    def __repr__(self) -> str:
        return f"Report({len(self.topics)} topics)"


def report(
    model: TopicModel,
    corpus: Corpus,
    *,
    title: str = "Topics",
    date: str | None = None,
    covariates: Any = None,
    groups: str | None = None,
    refits: int | Stability = 4,
    n_jobs: int | None = None,
) -> Report:
    """Topics with diagnostics and examples, trends, effects, the LDAvis panel and the methods.

    Args:
        model: Any fitted model. LSA gets only its topics, examples and methods.
        corpus: The training documents.
        title: The page's heading.
        date: The column for trends. The default is as in `audit`.
        covariates: Columns for `estimate_effect`, each with the others held fixed. By default,
            up to three columns of 2 to 30 categories are taken one at a time. Documents with a
            missing value are left out of that section, which says so.
        groups: The column of the independent units, as in `estimate_effect`. Without one, copies
            of a text count as one unit.
        refits: The number of further fits, or the result of `stability`.
        n_jobs: The number of refits to run at once, or -1 for all cores.
    """
    require_corpus(corpus)
    require_training_corpus(model, corpus)
    date = time_column(corpus) if date is None else date
    checked, topics = audit(corpus, date), diagnostics(model, corpus)
    page: dict[str, Any] = {"effects": [], "trends": None, "panel": None}
    seeds = []
    if isinstance(model, ProbabilisticModel):
        if covariates is None:
            questions = [[name] for name in findings.likely_covariates(corpus, groups)]
        else:
            questions = [as_list(covariates)] if as_list(covariates) else []
        for question in questions:  # any mistake in these shows before the refits
            plan_comparisons(corpus.metadata[findings.complete(corpus, question, groups)], question)
        fits = as_refits(model, corpus, refits, n_jobs)
        if fits:
            seeds = [fit.seed_ for fit in fits.models[1:]]
            topics = topics.assign(status=fits.table["status"], recurs=fits.table["recurs"])
        for question in questions:
            page["effects"] += findings.effect_sections(model, corpus, question, groups, fits or 0)
        if date is not None and corpus.metadata[date].nunique() > 1:
            page["trends"] = findings.trend_picture(model, date)
        if len(topics) <= MAX_TOPICS:
            page["panel"] = ldavis(model)._repr_html_()
    paragraph = methods(model, corpus, seeds)
    html = TEMPLATES.get_template("report.html").render(
        page,
        title=title,
        kind=describe_model(model).partition(",")[0],
        corpus=corpus,
        topics=topics,
        labels=model.topic_labels(),
        examples=examples(model, corpus),
        findings=replace(checked, phrases=checked.phrases[:0]).findings(),
        unit=groups or corpus.nested_in,
        n_outliers=getattr(model, "n_outliers_", 0),
        n_refits=len(seeds),
        methods=paragraph,
        color=topic_color,
        max_drawn=findings.MAX_DRAWN,
    )
    return Report(html, topics, paragraph)
