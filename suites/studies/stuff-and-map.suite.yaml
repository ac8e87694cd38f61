# yaml-language-server: $schema=../../docs/suite.schema.json
# One cell of the positional grid with two small local models. See docs/position-studies.md.
documents:
  generate: {texts: 30, paragraphs: 9, sentences: 10}

summarizers:
  study:
    kind: [stuff, map]
    model: [local:HuggingFaceTB/SmolLM2-135M-Instruct, local:HuggingFaceTB/SmolLM2-360M-Instruct]
    max_words: 120  # without `trim`, which would remove the end's facts

metrics: [fact_recall, tokens]
