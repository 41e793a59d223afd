"""Running an encoder's network: from the numbers of a text's tokens to a vector for each."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import ndtr, softmax

from topiclab.models.embedding.extras import extra

Network = Callable[[np.ndarray], np.ndarray]


def attention(Q: np.ndarray, K: np.ndarray, V: np.ndarray) -> np.ndarray:
    """Each token's mean of the values V, weighted by how well their keys K fit its query Q.

    All three are (heads, tokens, width).
    """
    return softmax(Q @ K.mT / Q.shape[-1] ** 0.5, axis=-1) @ V


def onnx_network(path: Path) -> Network:
    """A network that was exported to ONNX. It runs on one thread, as each text gets its own."""
    runtime = extra("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]

    def run(ids: np.ndarray) -> np.ndarray:
        row = ids[None]
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": 0 * row}
        return session.run(None, {name: inputs[name] for name in names})[0][0]

    return run


class Bert:
    """BERT's forward pass (Devlin et al. 2019), for weights that come with no program to run."""

    def __init__(self, path: Path, config: dict[str, Any]) -> None:
        kind = (config.get("model_type"), config.get("hidden_act"))
        if (
            kind != ("bert", "gelu")
            or config.get("position_embedding_type", "absolute") != "absolute"
        ):
            raise ValueError(f"only BERT is read from safetensors, not {kind[0]}; use an ONNX copy")
        stored = extra("safetensors.numpy").load_file(path)
        self.config = config
        self.weights = {
            name.removeprefix("bert."): np.asarray(a, "f4") for name, a in stored.items()
        }

    def __call__(self, ids: np.ndarray) -> np.ndarray:
        word, place, kind = (
            self.weights[f"embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        x = self._standardise(word[ids] + place[: len(ids)] + kind[0], "embeddings")
        for number in range(self.config["num_hidden_layers"]):
            x = self._layer(x, f"encoder.layer.{number}")
        return x

    def _layer(self, x: np.ndarray, at: str) -> np.ndarray:
        by_head = (len(x), self.config["num_attention_heads"], -1)
        Q, K, V = (
            self._linear(x, f"{at}.attention.self.{part}").reshape(by_head).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        mixed = attention(Q, K, V).swapaxes(0, 1).reshape(x.shape)
        x = x + self._linear(mixed, f"{at}.attention.output.dense")
        x = self._standardise(x, f"{at}.attention.output")
        wide = self._linear(x, f"{at}.intermediate.dense")
        x = x + self._linear(wide * ndtr(wide), f"{at}.output.dense")
        return self._standardise(x, f"{at}.output")

    def _linear(self, x: np.ndarray, at: str) -> np.ndarray:
        return x @ self.weights[f"{at}.weight"].T + self.weights[f"{at}.bias"]

    def _standardise(self, x: np.ndarray, at: str) -> np.ndarray:
        spread = np.sqrt(x.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        scale, shift = (self.weights[f"{at}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return (x - x.mean(axis=1, keepdims=True)) / spread * scale + shift
