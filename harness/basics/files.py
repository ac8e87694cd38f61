"""Reading and writing the user's files."""

import os
import re
import stat
import uuid
from contextlib import suppress
from pathlib import Path

from sumgate.harness.basics.errors import InputError, MeasurementError

MAX_FILE_BYTES = 500_000_000

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0e-\x19]")


def read_bytes(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is not a file. Give the path of a file.")
        if status.st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{path} has {status.st_size:,} bytes, over the limit of {MAX_FILE_BYTES:,}. "
                "Split it into smaller files."
            )
        return path.read_bytes()
    except (FileNotFoundError, ValueError):
        raise InputError(f"{path} does not exist. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with every line ending as \\n."""
    from charset_normalizer import from_bytes

    # With no sample to judge, the first encoding that fits wins, so valid UTF-8 is always UTF-8.
    match = from_bytes(
        read_bytes(path),
        cp_isolation=_ENCODINGS,
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    ).best()
    if match is None or _is_binary(text := str(match)):
        raise InputError(f"{path} is not text in a known encoding. Save it as UTF-8 text.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_binary(text: str) -> bool:
    head = text[:4096]
    return len(_CONTROL_CHARACTER.findall(head)) > 2 + len(head) // 20


def write_atomically(path: Path, text: str | bytes) -> None:
    """Writes UTF-8. A reader, or a crash, finds the old file or the new one, never a part."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            # A lone surrogate becomes \udXXX, which is also how JSON spells it.
            file.write(text if isinstance(text, bytes) else text.encode(errors="backslashreplace"))
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        draft.replace(target)
    except OSError as error:
        raise MeasurementError(
            f"{path} cannot be written: {error.strerror}. "
            "Check that its folder is writable and that the disk has room."
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
