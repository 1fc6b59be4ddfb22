"""Tables from which nothing can be learned about new groups, or about the future."""

import numpy as np
import pandas as pd


def patients(seed, count=60, each=8, spread=0.2, columns=5, amounts=False):
    """Each has similar rows, and a label that is drawn at random."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(count), each)
    X = random.normal(size=(count, columns))[who]
    table = pd.DataFrame(X + spread * random.normal(size=X.shape)).add_prefix("x")
    labels = (
        random.normal(size=count) if amounts else random.choice(["ill", "well"], count)
    )
    return table.assign(patient_id=who + 1000, y=labels[who])


def walks(seed, days=400, columns=3, amounts=True):
    """Random walks that have nothing to do with each other."""
    steps = np.random.default_rng(seed).normal(size=(days, columns + 1))
    *X, y = steps.cumsum(axis=0).T
    dates = pd.date_range("2020-01-01", periods=days).strftime("%d/%m/%Y")
    table = pd.DataFrame(np.column_stack(X)).add_prefix("x").assign(date=dates)
    return table.assign(y=y if amounts else y > np.median(y))


def shuffled(table):
    return table.sample(frac=1, random_state=0, ignore_index=True)


def copies(seed, count=100, each=3, words=False):
    random = np.random.default_rng(seed)
    X = random.normal(size=(count, 6))
    table = pd.DataFrame(
        np.where(X > 0, "a", np.where(X > -1, "b", "c")) if words else X
    )
    table = table.add_prefix("x").assign(y=random.integers(0, 2, count))
    return shuffled(pd.concat([table] * each))


def alarms(report):
    signs = ("groups=", "time=")
    return [text for text in report.warnings if any(sign in text for sign in signs)]
