"""The area under the ROC curve, by the trapezoid rule."""

import itertools

import numpy as np


def auc(scores, labels):
    scores, positive = scores[:, 1], np.ravel(labels).astype(bool)
    curve = [(0, 0)] + [
        (np.mean(scores[~positive] >= threshold), np.mean(scores[positive] >= threshold))
        for threshold in sorted(set(scores), reverse=True)
    ]
    return sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in itertools.pairwise(curve))


FORMULAS = {"auc": auc}
