"""How much memory a page's worker holds, asked of Chromium's inspector."""

import json
from itertools import count

BUFFER = "system / JSArrayBufferData"


def worker_megabytes(page):
    """JavaScript's heap and buffers. Those include all of WebAssembly's memory, used or not."""
    session = page.context.new_cdp_session(page)
    send, snapshot_chunks = _worker_inspector(page, session)
    send("HeapProfiler.collectGarbage")
    heap = send("Runtime.getHeapUsage")["usedSize"]
    # Only a snapshot shows WebAssembly's memory.
    send("HeapProfiler.takeHeapSnapshot")
    session.detach()
    return (heap + _buffer_bytes(json.loads("".join(snapshot_chunks)))) / 1e6


def _buffer_bytes(snapshot):
    fields = snapshot["snapshot"]["meta"]["node_fields"]
    names, sizes = (
        snapshot["nodes"][fields.index(field) :: len(fields)] for field in ("name", "self_size")
    )
    buffer = snapshot["strings"].index(BUFFER)
    return sum(size for name, size in zip(names, sizes, strict=True) if name == buffer)


def _worker_inspector(page, session):
    """Playwright has no session for a worker, so messages go by way of the page's."""
    [worker] = page.workers
    targets = session.send("Target.getTargets")["targetInfos"]
    [target] = [each["targetId"] for each in targets if each["url"] == worker.url]
    inner = session.send("Target.attachToTarget", {"targetId": target})
    replies, snapshot_chunks, numbers = {}, [], count(1)

    def keep(event):
        message = json.loads(event["message"])
        replies[message.get("id")] = message
        if message.get("method") == "HeapProfiler.addHeapSnapshotChunk":
            snapshot_chunks.append(message["params"]["chunk"])

    def send(method, **params):
        number = next(numbers)
        message = json.dumps({"id": number, "method": method, "params": params})
        session.send("Target.sendMessageToTarget", {**inner, "message": message})
        while number not in replies:
            page.wait_for_timeout(10)
        return replies[number]["result"]

    session.on("Target.receivedMessageFromTarget", keep)
    return send, snapshot_chunks
