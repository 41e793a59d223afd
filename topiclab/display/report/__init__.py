"""One offline HTML page that presents a fitted model."""

from topiclab.display.report.page import Report, report

__all__ = ["Report", "report"]
