import os
from importlib.metadata import distributions

# These tests run in the tox environment `deepeval`, and are no part of the others.
collect_ignore_glob = [] if any(distributions(name="deepeval")) else ["test_*.py"]

if not collect_ignore_glob:
    os.environ["DEEPEVAL_TELEMETRY_OPT_OUT"] = os.environ["DEEPEVAL_DISABLE_DOTENV"] = "1"
    os.environ["DEEPEVAL_FILE_SYSTEM"] = "READ_ONLY"
