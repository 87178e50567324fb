"""How much memory a page's worker holds, asked of Chromium's inspector."""

import json
from itertools import count


def worker_megabytes(page):
    """All of WebAssembly's memory, used or not, plus JavaScript's heap and buffers."""
    session = page.context.new_cdp_session(page)
    send = _worker_inspector(page, session)
    send("HeapProfiler.collectGarbage")
    heap = send("Runtime.getHeapUsage")
    total = "wasmMemories.reduce((sum, each) => sum + (each.deref()?.buffer.byteLength ?? 0), 0)"
    wasm = send("Runtime.evaluate", expression=total)["result"]["value"]
    session.detach()
    return (wasm + heap["usedSize"] + heap["backingStorageSize"]) / 1e6


def _worker_inspector(page, session):
    """Playwright has no session for a worker, so messages go by way of the page's."""
    [worker] = page.workers
    targets = session.send("Target.getTargets")["targetInfos"]
    [target] = [each["targetId"] for each in targets if each["url"] == worker.url]
    inner = session.send("Target.attachToTarget", {"targetId": target})
    replies, numbers = {}, count(1)

    def keep(event):
        message = json.loads(event["message"])
        replies[message.get("id")] = message

    def send(method, **params):
        number = next(numbers)
        message = json.dumps({"id": number, "method": method, "params": params})
        session.send("Target.sendMessageToTarget", {**inner, "message": message})
        while number not in replies:
            page.wait_for_timeout(10)
        return replies[number]["result"]

    session.on("Target.receivedMessageFromTarget", keep)
    return send
