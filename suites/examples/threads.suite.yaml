# yaml-language-server: $schema=../../docs/suite.schema.json
# This fails on purpose. The threads and their summaries are model-written, and there are no facts.
# The baseline holds base.jsonl. Try omits, wrong or owners_swapped too; reworded and as_json pass.
documents: ../../fixtures/threads/documents.jsonl
summarizers:
  ours: {kind: recorded, path: ../../fixtures/threads/omits_deadlines.jsonl}
gate: standard
