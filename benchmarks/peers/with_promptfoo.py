"""promptfoo's part. It has one ROUGE score, where the others compute three."""

import json
import socket
import sys

QUIET = {"PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1"}


def prepare(program, folder, base_url, at_once):
    """The command and its variables, beside documents.jsonl."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit(
            "promptfoo calls home even with telemetry off. Run this with loopback alone:\n"
            "unshare -rn sh -c 'ip link set lo up && python benchmarks/harness_overhead.py ...'"
        )
    rows = map(json.loads, (folder / "documents.jsonl").read_text().splitlines())
    server = {"apiBaseUrl": base_url, "apiKey": "none"}
    config = {
        "prompts": ["{{ text }}\n\nSummarize the text above."],
        "providers": [{"id": "openai:chat:lead-3", "config": server}],
        "tests": [
            {
                "vars": {"text": row["text"]},
                "assert": [{"type": "rouge-n", "value": row["reference"], "threshold": 0}],
            }
            for row in rows
        ],
    }
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    options = ["--no-cache", "--no-table", "--no-progress-bar", "--no-share", "-j", str(at_once)]
    return [program, "eval", *options], QUIET | {"PROMPTFOO_CONFIG_DIR": str(folder / "promptfoo")}
