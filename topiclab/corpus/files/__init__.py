"""Reading documents from the files that people keep them in."""

from topiclab.corpus.files.reader import read_corpus

__all__ = ["read_corpus"]
