"""What only the chapters need. Nothing else in the package imports this."""

from topiclab.teaching.drawing import draw_matrix, draw_plates, draw_squares
from topiclab.teaching.experiments import fit_trend, planted_curves, planted_groups, study
from topiclab.teaching.explorable import explore
from topiclab.teaching.korean import ENGLISH, SPEECH_KINDS, gloss
from topiclab.teaching.page import setup, show, source
from topiclab.teaching.panels import draw_map, show_panel
from topiclab.teaching.topics import find_topic, match_topics

__all__ = [
    "ENGLISH",
    "SPEECH_KINDS",
    "draw_map",
    "draw_matrix",
    "draw_plates",
    "draw_squares",
    "explore",
    "find_topic",
    "fit_trend",
    "gloss",
    "match_topics",
    "planted_curves",
    "planted_groups",
    "setup",
    "show",
    "show_panel",
    "source",
    "study",
]
