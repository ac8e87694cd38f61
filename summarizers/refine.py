"""`refine`: a running summary, updated chunk by chunk."""

from typing import ClassVar

from pydantic import Field, PositiveInt

from sumgate.harness.records.documents import Document
from sumgate.harness.records.summaries import Summary
from sumgate.harness.summarizing.base import Job
from sumgate.harness.summarizing.prompts import Prompt
from sumgate.harness.text.words import is_blank
from sumgate.summarizers.drafting import BadOutputError, Drafting, numbered
from sumgate.summarizers.strategy import Strategy
from sumgate.summarizers.writers.base import Instruction, Task


class Refine(Strategy):
    instructions: ClassVar[tuple[Instruction, ...]] = ("whole", "refine")
    chunk_tokens: PositiveInt = Field(default=2000, description="Less if the context needs it.")

    def prompt_for(self, task: Task) -> Prompt:
        # Any refining step could be the last, so `prompt` is for all of them.
        return super().prompt_for(task._replace(final=task.instruction == "refine"))

    async def draft(self, document: Document, drafting: Drafting, job: Job) -> Summary:
        writer, last = drafting.writer, Task("refine", self.max_words, final=True)
        # Half of the room is for the chunk, and half for the summary so far.
        chunks = drafting.chunks(min(self.chunk_tokens, drafting.room(last) // 2))
        summary = ""
        for passage in numbered("chunk", chunks):
            text, final = drafting.read(passage.spans), passage.spans[0] == chunks[-1]
            task = Task("refine" if summary else "whole", self.max_words, final, summary)
            if summary and writer.count(text) > writer.room(task):
                raise BadOutputError(
                    "overflow",
                    f"at {passage.label}: the model echoes its input instead of shortening it, and "
                    f"the running summary has grown to {writer.count(summary):,} tokens. "
                    "Use `trim: true`, a lower `max_tokens`, or another model",
                )
            if final:
                return await drafting.finish(task, text, passage.spans)
            step, reply = await drafting.step("partial", task, text, passage)
            drafting.steps.append(step)
            summary = summary if is_blank(reply.text) else reply.text
        return Summary(text="")
