"""Scores with items, as a user would write them: nothing else in sumgate knows of these."""

import sumgate

CALLS = []


def cargoes(text):
    return {word for word in ("timber", "wool", "copper", "grain", "salt") if word in text}


def share_of(name, wanted, summary):
    items = [
        sumgate.Item(text=f"the {word}", outcome="met" if word in summary else "unmet")
        for word in sorted(wanted)
    ]
    share = sum(item.holds for item in items) / len(items)
    return sumgate.Scored(scores={name: share}, items={name: items})


class Cargo(sumgate.Metric):
    gives = {"cargo": sumgate.ScoreInfo(item="load", fault="left ashore", expected=True)}
    signature = property(lambda self: "cargo|v:1")

    async def score(self, samples, context):
        return [share_of("cargo", cargoes(each.document.text), each.summary) for each in samples]


class SharedCargo(sumgate.PairedMetric):
    """Of the loads that either summary names, the share that this one does."""

    gives = {"shared_cargo": sumgate.ScoreInfo(item="load", fault="left ashore", expected=True)}
    signature = property(lambda self: "shared_cargo|v:1")

    async def score(self, pairs, context):
        CALLS.extend(pairs)
        found = []
        for pair in pairs:
            either = cargoes(pair.first.summary + pair.second.summary)
            found.append([share_of("shared_cargo", either, side.summary) for side in pair])
        return found


class Agreement(sumgate.PairedMetric):
    """Whether the judge finds the other summary in this one."""

    gives = {"agreement": sumgate.ScoreInfo()}
    signature = property(lambda self: "agreement|v:1")
    judge: sumgate.Judge

    async def score(self, pairs, context):
        found = []
        for first, second in pairs:
            orders = (first, second), (second, first)
            asked = [sumgate.SupportQuestion(own.summary, [other.summary]) for own, other in orders]
            answers = await self.judge.check(asked, context)
            found.append([sumgate.Scored(scores={"agreement": a.holds}) for (a,) in answers])
        return found
