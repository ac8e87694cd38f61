"""E-mail: one message in an .eml file, or an .mbox of threads. Attachments are left out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.message import EmailMessage
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.basics.files import read_bytes
from sumgate.harness.basics.record import digest
from sumgate.harness.datasets.prose import Prose
from sumgate.harness.datasets.rows import Row
from sumgate.harness.datasets.web_page import read_html

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_REPLY_MARK = re.compile(r"(?i)^(?:(?:re|aw|sv): *)+")


@contextmanager
def _as_mail(path: Path) -> Iterator[None]:
    """The standard library meets a damaged header or an unknown charset with these."""
    try:
        yield
    except (LookupError, ValueError, AttributeError, TypeError, RecursionError) as error:
        raise InputError(
            f"{path} cannot be read as e-mail ({type(error).__name__}). Export it again."
        ) from None


def _parsed(data: bytes, path: Path) -> EmailMessage:
    import email.policy

    message = email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf"), policy=email.policy.default
    )
    if not message["From"]:
        raise InputError(f"{path} has a message with no From line. Export it again as e-mail.")
    return message


def _text(message: EmailMessage, path: Path) -> str:
    head = "\n".join(f"{name}: {message[name]}" for name in _HEADERS if message[name])
    part = message.get_body(("plain", "html"))
    if part is None:
        return head
    if not part.get_content_charset():
        part.set_param("charset", "utf-8")
    body = part.get_content()
    is_html = part.get_content_subtype() == "html"
    return f"{head}\n\n{read_html(body, path).text if is_html else body}"


def read_eml(path: Path) -> Prose:
    with _as_mail(path):
        message = _parsed(read_bytes(path), path)
        return Prose(_text(message, path), str(message["Subject"] or "") or None)


def _threads(messages: list[EmailMessage]) -> dict[str, list[EmailMessage]]:
    """By the id of each thread's first message. A reply that names none goes by its subject."""
    roots: dict[str, str] = {}
    threads: dict[str, list[EmailMessage]] = defaultdict(list)
    for message in sorted(messages, key=_time):
        subject = str(message["Subject"] or "")
        own = str(
            message["Message-ID"] or digest(message["From"], message["Date"], subject)
        ).strip()
        earlier = re.findall(r"<[^>]+>", f"{message['References']} {message['In-Reply-To']}")
        topic = _REPLY_MARK.sub("", subject)
        known = (roots[key] for key in [*earlier, *[topic] * (topic != subject)] if key in roots)
        roots[own] = roots[topic] = next(known, earlier[0] if earlier else own)
        threads[roots[own]].append(message)
    return threads


def _time(message: EmailMessage) -> float:
    sent = getattr(message["Date"], "datetime", None)
    return float(sent.timestamp()) if sent else 0


def read_mbox(path: Path, name: str) -> list[Row]:
    """A document for each thread, with its messages by date."""
    import mailbox

    if not read_bytes(path).lstrip().startswith(b"From "):
        raise InputError(f"{path} is not an mbox file: no `From ` line opens it. Export it again.")
    with _as_mail(path), closing(mailbox.mbox(path, create=False)) as box:
        threads = _threads([_parsed(box.get_bytes(key), path) for key in box.iterkeys()])
        return [
            Row(
                {
                    "id": f"{name}/{digest(root)[:8]}" if len(threads) > 1 else name,
                    "title": str(messages[0]["Subject"] or ""),
                    "text": "\n\n".join(_text(message, path).strip() for message in messages),
                },
                path,
                None,
            )
            for root, messages in threads.items()
        ]
