import os

import matplotlib.pyplot as plt
import pytest
from hypothesis import settings

import topiclab as tl
from course.browser import MISSING, chromium, find_chromium
from tests.samples import MODELS, PROBABILISTIC, themed_texts

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_embedding_cache(tmp_path_factory):
    """Embeddings that an earlier run stored would hide a fault in the encoder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPICLAB_CACHE", str(tmp_path_factory.mktemp("embeddings")))
        yield


@pytest.fixture(scope="session")
def news():
    return tl.datasets.bbc_news()


@pytest.fixture
def themed():
    texts, themes = themed_texts()
    return tl.Corpus.from_texts(texts, {"theme": themes}, [f"doc{i}" for i in range(len(texts))])


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]()


@pytest.fixture(params=PROBABILISTIC)
def probabilistic(request):
    return MODELS[request.param]()


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with chromium() as started:
        yield started
