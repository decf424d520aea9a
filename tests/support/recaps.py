"""Asking a bare client about the past."""


async def result_of(client, kind, **fields):
    answer = await client.ask({"type": kind, **fields})
    assert answer["type"] == "ack", answer
    return answer["result"]


async def view_at(client, seq):
    return (await result_of(client, "view_at", seq=seq))["state"]


async def fights(client):
    return (await result_of(client, "fights"))["fights"]


async def recap(client, **fields):
    result = await result_of(client, "recap", **fields)
    return result["text" if "format" in fields else "recap"]


async def harm(client, target, amount, action="damage"):
    return (await client.do(action, targets=[target], amount=amount))["seq"]


def figures(story):
    return {who["id"]: (who["taken"], who["healed"]) for who in story["characters"]}


def health(story, key):
    (who,) = (who for who in story["characters"] if who["id"] == key)
    return [point.get("value", point["health_word"]) for point in who["health"]]


def prose(story):
    return " ".join(line["text"] for line in story["log"])


def without_tokens(state):
    room = {key: value for key, value in state["room"].items() if not key.endswith("_token")}
    return state | {"room": room}
