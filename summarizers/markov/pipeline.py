"""`cluster_sum` and `markov_cluster`: summarize the heart of each cluster, then combine them."""

from collections.abc import Sequence
from statistics import median
from typing import Any, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from sumgate.harness.basics.extras import require_extra
from sumgate.harness.models.local.embedder import Embedder
from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Step, Summary
from sumgate.harness.summarizing.base import Job
from sumgate.harness.text.sentences import merged
from sumgate.summarizers.drafting import Drafting, Passage
from sumgate.summarizers.embedding import embedded
from sumgate.summarizers.markov.clustering import Clustering, cluster, warm_up
from sumgate.summarizers.markov.path import find_path, transition_matrix
from sumgate.summarizers.strategy import Strategy

MAX_CLUSTERS = 1000


class ClusterSum(Strategy):
    chunk_tokens: PositiveInt = 500
    overlap_tokens: NonNegativeInt = 20
    least_chunks: PositiveInt | None = Field(
        default=None, description="A text that would have fewer gets smaller chunks and overlaps."
    )
    clusters: int | None = Field(
        default=None, ge=1, le=MAX_CLUSTERS, description="Default: 5 to 10, by silhouette."
    )
    top_k: PositiveInt = Field(default=5, description="Chunks summarized from each cluster.")
    embedder: Embedder = Embedder()
    seed: int = Field(default=0, ge=0, lt=2**32)

    def require(self, documents: Sequence[Document], samples: int) -> None:
        super().require(documents, samples)
        require_extra("local", "Clustering")

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"embedder": self.embedder.label}

    def arrange(self, clustering: Clustering) -> Step:
        """The order in which the clusters are combined, under `path` in the step's details."""
        return Step(stage="path", label="label order", details={"path": _labels(clustering)})

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        size = self.chunk_tokens
        if self.least_chunks:
            size = max(1, min(size, drafting.writer.count(document.text) // self.least_chunks))
        chunks = drafting.chunks(size, self.overlap_tokens * size // self.chunk_tokens)
        if len(chunks) < 2:
            return await drafting.whole(chunks)
        texts = [chunk.of(document.text) for chunk in chunks]
        vectors = await embedded(texts, self.embedder, job)
        await job.context.compute(warm_up)
        clustering = await job.compute(lambda: cluster(vectors, self.clusters, self.seed))
        hearts = [own[: self.top_k] for own in clustering.nearest]
        details = {"labels": clustering.labels, "selected": hearts}
        details |= {"silhouette": clustering.silhouette}
        drafting.steps.append(Step(stage="cluster", spans=tuple(chunks), details=details))
        partials = await drafting.condense(
            [
                Passage(f"cluster {label}", merged(chunks[number] for number in heart))
                for label, heart in enumerate(hearts)
            ]
        )
        order = await job.compute(lambda: self.arrange(clustering))
        drafting.steps.append(order)
        return await drafting.combine([partials[label] for label in order.details["path"]])


def _labels(clustering: Clustering) -> list[int]:
    return list(range(len(clustering.nearest)))


class MarkovCluster(ClusterSum):
    order: Literal["markov", "document"] = Field(
        default="markov", description="The most probable path, or the clusters' median positions."
    )

    def arrange(self, clustering: Clustering) -> Step:
        by_position = sorted(_labels(clustering), key=lambda c: median(clustering.nearest[c]))
        matrix = transition_matrix(clustering.labels, len(by_position))
        details: dict[str, Any] = {"path": by_position, "matrix": matrix.round(4).tolist()}
        if self.order == "markov":
            # The solver breaks ties by state number, so the states go in in document order.
            found = find_path(matrix[by_position][:, by_position])
            details |= {
                "path": [by_position[state] for state in found.states],
                "method": found.method,
                "zero_transitions": found.zero_transitions,
                "log_probability": found.log_probability,
            }
        return Step(stage="path", label=f"{self.order} order", details=details)
