"""Is the default judge right on the offline generator's facts?

Half of each text's paragraphs are removed at random, and every fact is judged against the rest.
"""

import random
from statistics import fmean

import sumgate
from sumgate.generators.design import Design
from sumgate.generators.offline import generate_offline

dice, rows, kept = random.Random(0), [], []
for document in generate_offline(Design(texts=6, paragraphs=(6, 12), sentences=(5, 15), seed=1)):
    paragraphs = document.text.split("\n\n")
    chosen = sorted(dice.sample(range(len(paragraphs)), len(paragraphs) // 2))
    rows.append({"summary": "\n\n".join(paragraphs[at] for at in chosen), "facts": document.facts})
    kept += [at in chosen for at in range(len(paragraphs))]

verdicts = [
    fact["supported"] for row in sumgate.score(rows, "fact_recall") for fact in row["facts"]
]
for truth, label in ((True, "kept"), (False, "removed")):
    right = [said == truth for said, real in zip(verdicts, kept, strict=True) if real == truth]
    print(f"Paragraph {label}: right on {fmean(right):.1%} of {len(right)} facts")
