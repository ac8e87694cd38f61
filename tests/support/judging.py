"""A loopback server's part as a chat judge."""

import json
import re


def parts(request):
    prompt = request["messages"][-1]["content"]
    text = re.search(r"<(text-\w+)>\n(.*)\n</\1>", prompt, re.DOTALL)[2]
    listed = re.search(r"<(statements-\w+)>\n(.*)\n</\1>", prompt, re.DOTALL)[2]
    return text, [json.loads(line) for line in listed.splitlines()]


def verdicts(request):
    text, asked = parts(request)
    return [
        {"id": each["id"], "quote": each["statement"], "supported": each["statement"] in text}
        for each in asked
    ]


def honest(request):
    return json.dumps({"verdicts": verdicts(request)})
