"""What each bundled score means, in the one line that a report has for it."""

_OVERLAP = {
    "rouge1": "words",
    "rouge2": "pairs of words",
    "rouge_l": "words in the same order",
    "rouge_lsum": "words in the same order, sentence by sentence,",
    "bertscore": "words of similar meaning",
}
MEANINGS = {
    "claim_recall": "Of the claims that either side makes, the share that this side makes.",
    "claim_precision": "The share of its claims that the source or the other side bears out.",
    "extra_length": "The share of its words that go beyond the other side's length.",
    "extra_copying": "The share of its words in copied sentences that the other side lacks.",
    "fact_recall": "The share of the document's facts that the summary keeps.",
    "critical_recall": "The share kept of the facts without which the reader would be misled.",
    "serious_errors": "The number of the summary's errors that would mislead its reader.",
    "sound": "1 if it keeps every critical fact, at least in part, and has no serious error.",
    "fact_recall_decision": "The share of the decisions that the summary keeps.",
    "fact_recall_action": "The share kept of the actions, each with its owner and deadline.",
    "fact_recall_finding": "The share kept of the problems, causes, diagnoses and results.",
    "fact_recall_open": "The share kept of the matters that are left open.",
    "fact_support": "How sure the judge is, on average, that the summary keeps a fact.",
    "fact_recall_beginning": "The share kept of the facts in the source's first third.",
    "fact_recall_middle": "The share kept of the facts in the source's middle third.",
    "fact_recall_end": "The share kept of the facts in the source's last third.",
    "faithfulness": "The share of the summary's claims that the source supports.",
    "forbidden_facts": "The share of the forbidden facts that the summary does not state.",
    "entity_recall": "The share of the expected names and figures that the summary has.",
    "entity_precision": "The share of the summary's names and figures that the source has.",
    "number_precision": "The share of the summary's numbers and dates that the source has.",
    "bleurt": "A trained model's rating of the summary against the reference.",
    "cosine": "How close the summary is to the reference in meaning.",
    "coherence_1": "How close each sentence is in meaning to the next.",
    "coherence_2": "How close each sentence is in meaning to the one after next.",
    "compression": "The source's words for each word of the summary.",
    "words": "The summary's length in words.",
    "repetition": "The share of its runs of words that repeat an earlier one.",
    "format": "1 if the summary has every wanted pattern and no unwanted one.",
    "latency": "The seconds that one summary takes.",
    "tokens": "The tokens that one summary takes, prompts included.",
    "cost": "What one summary costs, in US dollars.",
}
for _name, _what in _OVERLAP.items():
    MEANINGS[_name] = f"How many {_what} the summary shares with the reference, as F1."
    MEANINGS[f"{_name}_precision"] = f"The summary's share of {_what} that the reference has too."
    MEANINGS[f"{_name}_recall"] = f"The reference's share of {_what} that the summary has too."
