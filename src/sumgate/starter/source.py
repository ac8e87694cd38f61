"""Where another machine can get the sumgate that is installed here."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

from sumgate.starter.git import ask_git

_SCP_STYLE = re.compile(r"^([^/:]+):(?!//)/?")


def _public(url: str) -> str | None:
    """Without credentials, and over HTTPS instead of SSH, for which a runner has no key."""
    parts = urlsplit(_SCP_STYLE.sub(r"ssh://\1/", url))
    host = parts.netloc.rpartition("@")[2]
    if parts.scheme not in ("https", "ssh") or parts.hostname in (None, "localhost", "127.0.0.1"):
        return None
    host = re.sub(r":\d+$", "", host) if parts.scheme == "ssh" else host
    return f"https://{quote(host, safe=':[]')}{quote(parts.path, safe='/%+')}"


def _from_git(url: str, commit: str, subdirectory: str | None) -> str | None:
    address = _public(url)
    inside = f"#subdirectory={quote(subdirectory)}" if subdirectory else ""
    return address and f"git+{address}@{quote(commit)}{inside}"


def _from_clone(folder: Path, commit: str) -> str | None:
    """A clone on this machine stands for its origin, if the commit has been pushed there."""
    if not (folder / ".git").exists():
        return None
    if not ask_git(folder, "branch", "--remotes", "--contains", commit, "--list", "origin/*"):
        return None
    origin = ask_git(folder, "config", "remote.origin.url")
    return _from_git(origin, ask_git(folder, "rev-parse", commit), None)


def source_from(record: dict[str, Any]) -> str | None:
    """A URL for pip, from the installer's record of the origin (PEP 610)."""
    url, vcs = record.get("url", ""), record.get("vcs_info", {})
    parts = urlsplit(url)
    if parts.scheme == "file":
        return _from_clone(Path(url2pathname(parts.path)), vcs.get("commit_id", "HEAD"))
    if vcs.get("vcs") == "git":
        return _from_git(url, vcs["commit_id"], record.get("subdirectory"))
    if "archive_info" in record and not parts.query:  # a query may be a signature, which is secret
        address, sha256 = _public(url), record["archive_info"].get("hashes", {}).get("sha256")
        return address and address + (f"#sha256={quote(sha256)}" if sha256 else "")
    return None


def installed_source() -> str | None:
    try:
        record = metadata.distribution("sumgate").read_text("direct_url.json")
        return source_from(json.loads(record or "{}"))
    except (ValueError, KeyError):  # a damaged record says no more than a missing one
        return None
