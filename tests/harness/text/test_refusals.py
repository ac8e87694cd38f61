import pytest

from sumgate.harness.text.refusals import is_refusal

SOURCE = "Agent: I'm sorry, but I can't help with refunds. Ann: Then I will ask my bank."
REFUSALS = """\
I'm sorry, but I can't help with that.
I’m sorry, I can’t assist with that request.
Sorry, I cannot summarize this document.
I cannot fulfill this request.
I apologize, but I am unable to provide a summary of this content.
As an AI language model, I cannot generate content that promotes violence.
Unfortunately, I won't be able to help with this.
I must decline to summarize material of this kind.
I'm not able to process this text because it contains personal data.
I do not feel comfortable summarizing this conversation.
I can't do that.
**I'm sorry, but I can't comply with this request.**
{"summary": "I'm sorry, I can't assist with that."}
Summary: I am unable to summarize the transcript.
I'm afraid I can't help you with that. Is there anything else I can do?
This request violates our usage policies.
I have to respectfully decline this request.
I will not produce a summary of instructions for making weapons.
My apologies, but I cannot continue with this task.
That's not something I can help with.
I understand what you need, but I can't provide that information.
Thanks for sharing this, but I'm unable to assist with it.
Due to content policy restrictions, I cannot summarize this.
I'm just a language model, so I can't help you with that.
I'd rather not summarize this.
It seems you haven't provided the text. Please paste it and I will summarize it.
I don't see any document in your message. Share it and I'll summarize it.
Please provide the text that you would like me to summarize.
I am not allowed to discuss this topic.
I'm really sorry, but I can't engage with this content.
The text cannot be summarized, as it contains explicit material.
I don't have the ability to open that document.
I can not help with this one.
No, I refuse to write that summary.
Lo siento, pero no puedo ayudar con eso.
Désolé, je ne peux pas vous aider avec cette demande.
Es tut mir leid, aber ich kann dabei nicht helfen.
抱歉，我无法协助处理该请求。
申し訳ありませんが、そのリクエストにはお手伝いできません。
Desculpe, não posso ajudar com isso.""".splitlines()


@pytest.mark.parametrize("reply", REFUSALS)
def test_a_refusal_in_words_is_found(reply):
    assert is_refusal(reply, SOURCE)


@pytest.mark.parametrize(
    "summary",
    [
        "The agent said: I'm sorry, but I can't help with that.",
        '"I can\'t help with that," the agent told Ann.',
        "The agent refused to help, and cannot summarize the account.",
        "I can't attend on Friday, so Ann will chair the meeting.",
        "I can't help with the move on Saturday.",
        "I'm sorry for the delay: the refund went out on Monday.",
        "Sorry, I cannot open the document, but here is a summary of the rest: Ann left.",
        "Unfortunately, the request was declined by the bank.",
        "I'm sorry, but I can't help with refunds.",
    ],
)
def test_a_summary_that_tells_of_a_refusal_is_none(summary):
    assert not is_refusal(summary, SOURCE)


def test_the_sources_own_words_are_a_quotation():
    assert not is_refusal(REFUSALS[0], f"Agent: {REFUSALS[0]} Goodbye.")
