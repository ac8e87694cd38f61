# yaml-language-server: $schema=../../docs/suite.schema.json
# Does ordering the clusters help? With a small LLM, on 10 stories. See docs/comparisons.md.
documents: {path: ../../fixtures/stories.jsonl, limit: 10}  # those that fit its context

summarizers:
  stuff: &shared
    kind: stuff
    model: local:HuggingFaceTB/SmolLM2-360M-Instruct
    max_words: 150
    trim: true
  cluster_sum: &clustered
    <<: *shared
    kind: cluster_sum
    least_chunks: 80  # about 80 tokens each in a story, and the paper's 500 in a book
  markov: {<<: *clustered, kind: markov_cluster}
  document_order: {<<: *clustered, kind: markov_cluster, order: document}

# Add bleurt where its model can be downloaded.
metrics: [rouge1, rouge2, coherence_1, coherence_2, {bertscore: {model: FacebookAI/roberta-base}}]
