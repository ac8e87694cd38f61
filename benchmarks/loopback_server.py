"""The tests' fault server, which here also judges, and times its first request to its last."""

import json
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from support.fault_server import FaultServer, main


class TimedServer(FaultServer):
    first = last = None

    def pick_fault(self, request, words):
        self.first = self.first or time.perf_counter()
        return super().pick_fault(request, words)

    def answer(self, request, texts):
        self.last = time.perf_counter()
        text, _, listed = texts[-1].partition("<statements-")
        if listed:
            asked = map(json.loads, re.findall(r'^\{"id".*', listed, re.MULTILINE))
            verdicts = [
                {"id": s["id"], "quote": s["statement"], "supported": s["statement"] in text}
                for s in asked
            ]
            return json.dumps({"verdicts": verdicts})
        return super().answer(request, texts)

    def stats(self):
        return super().stats() | {"seconds": self.first and self.last - self.first}


if __name__ == "__main__":
    main(TimedServer)
