# yaml-language-server: $schema=../../docs/suite.schema.json
# Which comes closer to an article's abstract, Stuff or Map by sections? See docs/comparisons.md.
documents: ../../fixtures/articles.jsonl

summarizers:
  study:
    kind: [stuff, map]
    model: local:HuggingFaceTB/SmolLM2-135M-Instruct
    by: section
    max_words: 150
    trim: true

metrics:
  - cosine
  - bertscore: {model: FacebookAI/roberta-base}
  - bertscore_precision
  - bertscore_recall
