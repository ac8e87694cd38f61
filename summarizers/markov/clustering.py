"""k-means++ over chunk embeddings."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_USUAL_COUNTS = (5, 10)
_SILHOUETTE_SAMPLE = 2000


class Clustering(NamedTuple):
    labels: list[int]
    """For each chunk, its cluster."""
    nearest: list[list[int]]
    """For each cluster, its chunks, those nearest the centroid first."""
    silhouette: float | None


def _counts_to_try(distinct: int) -> range:
    least, most = _USUAL_COUNTS
    # With one chunk a cluster there is no silhouette, and nothing has been grouped.
    most = min(most, max(distinct - 1, min(distinct, 2)))
    return range(min(2 if most < least else least, most), most + 1)


def cluster(vectors: NDArray[np.float32], count: int | None, seed: int) -> Clustering:
    """Into `count` clusters, or as many as give the best silhouette. Never an empty one."""
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    # Rounding keeps the last bits, which differ between CPUs and batches, out of the result.
    points = np.round(vectors.astype(np.float64), 4)
    distinct = len(np.unique(np.round(points, 2), axis=0))
    sample = np.random.default_rng(seed).permutation(len(points))[:_SILHOUETTE_SAMPLE]
    found = []
    for clusters in [min(count, distinct)] if count else _counts_to_try(distinct):
        fitted = KMeans(clusters, init="k-means++", n_init=4, random_state=seed).fit(points)
        labels, distances = fitted.labels_, np.round(fitted.transform(points), 3)
        members = (np.flatnonzero(labels == label) for label in range(clusters))
        nearest = [
            own[np.argsort(distances[own, label], kind="stable")].tolist()
            for label, own in enumerate(members)
        ]
        measurable = 1 < len(set(labels[sample])) < len(sample)
        width = float(silhouette_score(points[sample], labels[sample])) if measurable else None
        found.append(Clustering(labels.tolist(), nearest, width))
    return max(found, key=lambda each: -1 if each.silhouette is None else each.silhouette)


@cache
def warm_up() -> None:
    """The first call loads scikit-learn, which is no part of any one summary's time."""
    cluster(np.eye(3, dtype=np.float32), 2, 0)
