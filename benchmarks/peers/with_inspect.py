"""inspect-ai's part: `with_inspect.py BASE_URL`, beside documents.jsonl."""

import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import generate, prompt_template
from rouge_score.rouge_scorer import RougeScorer

NAMES = ["rouge1", "rouge2", "rougeL"]


@scorer(metrics={name: [mean()] for name in NAMES})
def rouge():
    scorer = RougeScorer(NAMES, use_stemmer=True)

    async def score(state, target):
        found = scorer.score(target.text, state.output.completion)
        return Score(value={name: found[name].fmeasure for name in NAMES})

    return score


task = Task(
    dataset=json_dataset("documents.jsonl", FieldSpec(input="text", target="reference")),
    solver=[prompt_template("{prompt}\n\nSummarize the text above."), generate()],
    scorer=rouge(),
)
(log,) = eval(
    task,
    model="openai-api/loopback/lead-3",
    model_base_url=sys.argv[1],
    model_args={"api_key": "none"},
    max_connections=32,
    display="none",
)
assert log.status == "success", log.error
print(log.results.scores[0].metrics["mean"].value)
