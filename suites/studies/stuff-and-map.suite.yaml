# yaml-language-server: $schema=../../docs/suite.schema.json
# One cell of the positional grid with SmolLM3-3B. docs/position-studies.md says how to serve it.
documents:
  generate: {texts: 20, paragraphs: 9, sentences: 10}

summarizers:
  study:
    kind: [stuff, map]
    model:
      name: openai:SmolLM3-3B
      base_url: http://127.0.0.1:8080/v1
      context: 2560
      max_tokens: 1200
      concurrency: 12
      timeout: 3600
      pinned: true
      extra_body: {chat_template_kwargs: {enable_thinking: false}}
    max_words: 150  # without `trim`, which would remove the end's facts

metrics: [fact_recall, tokens]
