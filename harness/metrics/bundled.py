"""The metrics that come with sumgate."""

from sumgate.harness.metrics.base import AnyMetric
from sumgate.harness.metrics.bertscore import BertScore
from sumgate.harness.metrics.bleurt import Bleurt
from sumgate.harness.metrics.claims import ClaimComparison
from sumgate.harness.metrics.embedded import Coherence, Cosine
from sumgate.harness.metrics.entities import Entities, NumberPrecision
from sumgate.harness.metrics.fields import ClosedFields
from sumgate.harness.metrics.findings import FactRecall
from sumgate.harness.metrics.guards import Guards
from sumgate.harness.metrics.json_schema import JsonSchema
from sumgate.harness.metrics.judged import Faithfulness, ForbiddenFacts
from sumgate.harness.metrics.preference import Preference
from sumgate.harness.metrics.rouge import Rouge1, Rouge2, RougeL, RougeLsum
from sumgate.harness.metrics.rubric import Rubric
from sumgate.harness.metrics.surface import (
    Compression,
    Cost,
    Format,
    Latency,
    Repetition,
    Tokens,
    Words,
)

METRICS: tuple[type[AnyMetric], ...] = (
    ClaimComparison, Guards, FactRecall, Faithfulness, ForbiddenFacts, Rubric, Preference,
    Entities, NumberPrecision,
    Rouge1, Rouge2, RougeL, RougeLsum, BertScore, Bleurt, Cosine, Coherence,
    Compression, Words, Repetition, Format, JsonSchema, ClosedFields, Latency, Tokens, Cost,
)  # fmt: skip
