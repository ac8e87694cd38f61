# yaml-language-server: $schema=../../docs/suite.schema.json
# Does ordering the clusters help? With SmolLM3-3B on llama.cpp. See docs/comparisons.md.
documents: {path: ../../fixtures/stories.jsonl, limit: 7}

summarizers:
  stuff: &shared
    kind: stuff
    model:
      name: openai:SmolLM3-3B
      base_url: http://127.0.0.1:8080/v1
      context: 8192
      max_tokens: 260
      concurrency: 8
      timeout: 3600
      pinned: true
      extra_body: {chat_template_kwargs: {enable_thinking: false}}
    max_words: 150
    trim: true
  cluster_sum: &clustered
    <<: *shared
    kind: cluster_sum
    least_chunks: 80  # about 80 tokens each in a story, and the paper's 500 in a book
  markov: {<<: *clustered, kind: markov_cluster}
  document_order: {<<: *clustered, kind: markov_cluster, order: document}

# Add bleurt where its model can be downloaded.
metrics:
  - claim_recall
  - rouge1
  - rouge2
  - coherence_1
  - coherence_2
  - bertscore: {model: FacebookAI/roberta-base}
