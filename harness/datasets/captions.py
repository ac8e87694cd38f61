"""WebVTT and SubRip transcripts: who said what, without the times."""

import html
import io
import re
from pathlib import Path

from sumgate.harness.basics.errors import InputError
from sumgate.harness.datasets.cells import clean
from sumgate.harness.datasets.prose import Prose

_VOICE = re.compile(r"<v(?:\.[^\s>]*)?\s+([^>]+)>")
_TAG = re.compile(r"</?[a-z\d][^<>]*>|\{\\[^{}]*\}")
_NEW_SPEAKER = re.compile(r"[-–]|>>|\[|[^\W\d][\w .'()-]{0,40}: ")


def read_captions(text: str, path: Path) -> Prose:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    kind = path.suffix.lower()[1:]
    try:
        cues = webvtt.from_buffer(io.StringIO(clean(text) + "\n"), format=kind).captions
    except (MalformedFileError, MalformedCaptionError, ValueError):
        cues = []
    # The library skips a cue that it cannot read.
    if not cues or len(cues) < len(re.findall(r"\d *--> *\d.*\n.*\S", text)):
        raise InputError(f"{path} is not valid {kind.upper()}, or has no cues. Export it again.")
    turns: list[list[str]] = []
    speaker = previous = ""
    for cue in cues:
        for place, line in enumerate(cue.lines):
            if not (words := html.unescape(_TAG.sub("", line)).strip()) or line == previous:
                continue  # rolling captions repeat their last line
            voice, previous = _VOICE.search(line), line
            now = html.unescape(voice[1].strip()) if voice else speaker if place else ""
            if not turns or now != speaker or (not now and _NEW_SPEAKER.match(words)):
                turns.append([f"{now}:"] if now else [])
            turns[-1].append(words)
            speaker = now
    return Prose("\n".join(map(" ".join, turns)))
