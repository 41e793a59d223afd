"""Importing the libraries that only this folder needs."""

import os
from importlib import import_module
from typing import Any


def extra(name: str) -> Any:
    """The module, or an error that says how to install it."""
    # ONNX Runtime reports to its makers over the network, unless told not to before it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"Topics from embeddings need {error.name}. In a copy of the project, run "
            'pip install ".[embeddings]"'
        ) from error
