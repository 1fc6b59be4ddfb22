"""One-against-one and one-against-rest on two larger sets, beside scikit-learn.

python -m benchmarks.multiclass
"""

from time import perf_counter

import sklearn.svm
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MinMaxScaler

from svmlib import SVC, _speed, datasets

RUNS = [  # data, training rows, strategy, and Hsu and Lin's (2002) tuned C and gamma
    ("satimage", 4435, "ovo", 16, 1),
    ("satimage", 4435, "ovr", 4, 2),
    ("letter", 15000, "ovo", 16, 4),
    ("letter", 15000, "ovr", 4, 4),
]


def main() -> None:
    _speed.compile_now()
    print("| Data | Strategy | C | γ | Accuracy | Peer's | Support vectors | Speed |")
    print("|---|---|---|---|---|---|---|---|")
    for name, n, strategy, C, gamma in RUNS:
        X, y = datasets.load(name)
        X = MinMaxScaler((-1, 1)).fit(X[:n]).transform(X)
        ours = SVC(C=C, gamma=gamma, strategy=strategy)
        peer = sklearn.svm.SVC(C=C, gamma=gamma)
        seconds, scores = [], []
        for model in (ours, peer if strategy == "ovo" else OneVsRestClassifier(peer)):
            start = perf_counter()
            model.fit(X[:n], y[:n])
            seconds.append(perf_counter() - start)
            scores.append(model.score(X[n:], y[n:]))
        print(
            f"| {name} | {strategy} | {C} | {gamma} | {scores[0]:.2%} | "
            f"{scores[1]:.2%} "
            f"| {len(ours.support_):,} | {seconds[1] / seconds[0]:.2f}× |",
            flush=True,
        )


if __name__ == "__main__":
    main()
