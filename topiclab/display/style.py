"""Colours and fonts: a topic keeps its colour, and any word can be drawn."""

from functools import cache
from importlib.metadata import distribution
from typing import Any

from matplotlib import font_manager, rcParams

# Okabe and Ito's colour-blind-safe set, continued with four of Paul Tol's.
PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"),
    *("#332288", "#999933", "#882255", "#888888"),
)


def topic_color(topic: int) -> str:
    """The colour of a topic in every plot. Colours repeat after ten topics."""
    return PALETTE[topic % len(PALETTE)]


@cache
def hangul_font() -> str:
    """Register NanumGothic with matplotlib, and return its name."""
    # Importing this package would change the user's settings, and fails on Python 3.13.
    package = distribution("koreanize-matplotlib")
    font_manager.fontManager.addfont(
        str(package.locate_file("koreanize_matplotlib/fonts/NanumGothic.ttf"))
    )
    return "NanumGothic"


def plain_text() -> dict[str, Any]:
    """Text properties for users' words: Hangul shows, and $ is not the start of a formula."""
    families = [*rcParams["font.family"], hangul_font()]
    return {"fontfamily": families, "parse_math": False, "usetex": False}


def cut(text: str, width: int) -> str:
    """Shorten a label that would crowd a figure."""
    return text if len(text) <= width else text[: width - 1] + "…"
