"""Other classifiers, set up as their users would for text in any language."""

import logging
import re
import warnings

from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

with warnings.catch_warnings(action="ignore"):
    import jieba

jieba.setLogLevel(logging.ERROR)

HAN = re.compile("[\u4e00-\u9fff]+")


def words(text):
    text = text.lower()
    if HAN.search(text):
        return [word for word in jieba.cut_for_search(text) if word.strip()]
    return re.findall(r"\w+", text)


def bayes(rows):
    return _fitted(make_pipeline(CountVectorizer(analyzer=words), MultinomialNB()), rows)


def svm(rows):
    pipeline = make_pipeline(TfidfVectorizer(analyzer=words), LinearSVC(random_state=0))
    return _fitted(pipeline, rows)


def _fitted(pipeline, rows):
    categories, texts = zip(*rows, strict=True)
    with warnings.catch_warnings(action="ignore"):  # Many small categories look like regression.
        return pipeline.fit(texts, categories)
