"""Download the corpora and encoders that the chapters use, for a lab with no network."""

import topiclab as tl
from topiclab.models.embedding.encoder import ENGLISH, MULTILINGUAL

print(tl.datasets.bbc_news(), tl.datasets.state_of_the_union(), sep="\n")
print(tl.datasets.korean_speeches(["취임사"]))
for name in (ENGLISH, MULTILINGUAL):
    print(f"{name}: {tl.SentenceEncoder(name).parts().width} dimensions")
