"""Goes into the browser's standard library, where Python runs it first of all.

A start makes no garbage worth collecting, and is some 7% shorter without the collector. The bridge
turns it on again.
"""

import gc

gc.disable()
