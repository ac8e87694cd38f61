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
    # The stories are a twentieth as long as books. For books, leave these three out.
    chunk_tokens: 80
    overlap_tokens: 4
    clusters: 6
  markov: {<<: *clustered, kind: markov_cluster}
  document_order: {<<: *clustered, kind: markov_cluster, order: document}

# Add bleurt where its model can be downloaded.
metrics: [rouge1, rouge2, coherence_1, coherence_2, {bertscore: {model: FacebookAI/roberta-base}}]
