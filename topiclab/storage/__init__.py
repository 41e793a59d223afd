"""Saving a fitted model as one file, and loading it without running any code from that file."""

from topiclab.storage.archive import load, save

__all__ = ["load", "save"]
