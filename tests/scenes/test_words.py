from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import TfidfVectorizer

from svmlib import datasets
from svmlib.scenes.words import FittedWords, Words


def test_our_words_weigh_a_sentence_as_scikit_learn_does():
    texts = datasets.speeches().text
    fitted = TfidfVectorizer().fit(texts[:300])
    ours, theirs = Words(fitted.vocabulary_, fitted.idf_), FittedWords(fitted)
    for text in [*texts[280:320], "", "A zzyzx", "It's THE naïve_1 war-time, the war"]:
        assert ours.split(text) == theirs.split(text)
        (columns, x), (expected_columns, expected) = (
            ours.vector(text),
            theirs.vector(text),
        )
        assert_array_equal(columns, expected_columns)
        assert_allclose(x, expected)
