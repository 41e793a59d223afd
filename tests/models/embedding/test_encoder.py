"""The real encoders, which the first run downloads."""

import shutil
import sys
import threading
import unicodedata
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

import topiclab as tl
from tests.samples import run_python
from topiclab.models.embedding import cache, encoder
from topiclab.models.embedding.files import locate

TEXTS = ["Oil prices rise", "Petrol costs more", "The striker scored twice"]
KOREAN = ["기름값이 올랐다", "축구 경기에서 우리 팀이 이겼다"]
fresh = tl.SentenceEncoder(cache=False)


def test_meaning_is_found_without_shared_words():
    vectors = fresh([*TEXTS, "", None])
    assert np.allclose(np.linalg.norm(vectors, axis=1), [1, 1, 1, 0, 0])
    assert vectors[0] @ vectors[1] > 0.3 > 0.1 > vectors[0] @ vectors[2]
    assert np.array_equal(vectors[[1]], fresh(TEXTS[1:2]))


def test_our_forward_pass_agrees_with_onnx_runtime():
    ours = tl.SentenceEncoder("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
    exported = tl.SentenceEncoder(weights="onnx/model.onnx")(TEXTS)
    assert np.allclose(ours(TEXTS), exported, atol=1e-5)
    assert (fresh(TEXTS) * exported).sum(axis=1).min() > 0.97


def test_the_end_of_a_long_text_counts_as_much_as_its_start():
    oil, sport = (f"{text}. " * 400 for text in TEXTS[::2])
    start, end, whole = fresh([oil, sport, oil + sport])
    assert whole @ end > 0.6 and whole @ start > 0.6 and start @ end < 0.4


def test_korean_never_reaches_the_english_encoder_unnoticed():
    for text in KOREAN[0], unicodedata.normalize("NFD", KOREAN[0]):
        with pytest.raises(ValueError, match="is Korean.*multilingual"):
            fresh([*TEXTS, text])
    with pytest.warns(UserWarning, match="a little Korean"):
        fresh(["The president visited 서울 on Monday morning"])


def test_the_multilingual_encoder_pairs_translations():
    assert encoder.default_encoder(TEXTS) == encoder.ENGLISH
    both = tl.SentenceEncoder(encoder.default_encoder(TEXTS + KOREAN))
    cosines = both(KOREAN) @ both(["Oil prices rise", "Our team won the football match"]).T
    # These are the cosines that sentence-transformers gives, on PyTorch.
    assert np.allclose(cosines, [[0.61, 0.19], [0, 0.78]], atol=0.01)


def test_the_cache_is_used_holds_no_text_and_may_be_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_CACHE", str(tmp_path))
    expected = fresh(TEXTS)
    assert not list(tmp_path.iterdir())
    tl.SentenceEncoder()(TEXTS)
    assert b"Petrol" not in cache.cache_file().read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(encoder, "embed_in_pieces", None)
        assert np.array_equal(tl.SentenceEncoder()(TEXTS[::-1]), expected[::-1])
    assert not np.allclose(tl.SentenceEncoder(weights="onnx/model.onnx")(TEXTS), expected)
    cache.cache_file().write_bytes(b"damaged" * 999)
    assert np.array_equal(tl.SentenceEncoder()(TEXTS), expected)


def test_a_local_folder_serves_and_a_damaged_one_says_so(tmp_path):
    folder, weights = locate(encoder.ENGLISH, encoder.ENGLISH_WEIGHTS)
    shutil.copy(folder / "tokenizer.json", tmp_path)
    with pytest.raises(ValueError, match="needs tokenizer.json, and one of"):
        tl.SentenceEncoder(str(tmp_path))(TEXTS)
    (tmp_path / "model.onnx").write_bytes(b"not a network")
    with pytest.raises(ValueError, match="Could not use the encoder"):
        tl.SentenceEncoder(str(tmp_path))(TEXTS)
    shutil.copy(weights, tmp_path / "model.onnx")
    assert np.array_equal(tl.SentenceEncoder(str(tmp_path), cache=False)(TEXTS), fresh(TEXTS))


def test_a_failed_download_says_what_to_do(tmp_path):
    class Missing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    code = """
import topiclab as tl
try:
    tl.SentenceEncoder()(["text"])
except OSError as error:
    print(error)
"""
    with HTTPServer(("127.0.0.1", 0), Missing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{hub.server_port}"
        said = run_python(code, HF_ENDPOINT=address, HF_HUB_CACHE=str(tmp_path))
        hub.shutdown()
    assert f"hf download {encoder.ENGLISH}" in said and "404" in said


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(ImportError, match=r"\[embeddings\]"):
        fresh(TEXTS)
