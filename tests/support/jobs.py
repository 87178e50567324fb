"""Run a long tool, which is a generator, outside the page."""


def finish(job):
    while True:
        try:
            next(job)
        except StopIteration as end:
            return end.value
