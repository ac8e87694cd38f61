# yaml-language-server: $schema=../../docs/suite.schema.json
# The full positional grid: 270 texts. It takes hours on a CPU. See docs/position-studies.md.
documents:
  generate: {grid: true, texts: 30}

summarizers:
  study:
    kind: [stuff, map]
    model: [local:HuggingFaceTB/SmolLM2-135M-Instruct, local:HuggingFaceTB/SmolLM2-360M-Instruct]
    max_words: 200  # without `trim`, which would remove the end's facts

metrics: [fact_recall, tokens]
