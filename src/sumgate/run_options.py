"""The options that `sumgate run` and pytest share."""

_FLAG = {"action": "store_true"}

RUN_OPTIONS: dict[str, dict[str, str]] = {
    "out": {"metavar": "DIR", "help": "where the reports go (default: under .sumgate/)"},
    "strict": {**_FLAG, "help": "fail when a comparison is inconclusive"},
    "resume": {**_FLAG, "help": "continue the last run: make only what is missing or changed"},
    "baseline-ref": {"metavar": "REF", "help": "read the baseline from git, as in origin/main"},
    "cluster": {"metavar": "ADDRESS", "help": "a Dask scheduler's address, local, or local:N"},
    "redact": {**_FLAG, "help": "leave documents, summaries and facts out of all output"},
    "trace-all": {**_FLAG, "help": "find the stage at which every missing fact was lost"},
}
