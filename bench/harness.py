"""The Python end of harness.ts. A peer's script ends with `serve(globals())`."""

import json
import os
import sys
import time
import uuid

import numpy as np


def load_array(value):
    if "arrayFile" not in value:
        return value
    array = np.fromfile(value["arrayFile"], dtype=value["dtype"])
    os.remove(value["arrayFile"])
    return array


def save_array(value):
    array = np.asarray(value, dtype=np.float64)
    if array.ndim == 0:
        return float(array)
    path = os.path.join(sys.argv[1], uuid.uuid4().hex)
    array.tofile(path)
    return {"arrayFile": path}


def serve(functions):
    """Calls the function that each line of input names, and replies with its result and its own time."""
    with os.fdopen(3, "w", buffering=1) as replies:
        for line in sys.stdin:
            request = json.loads(line, object_hook=load_array)
            wall, cpu = time.perf_counter(), time.process_time()
            result = functions[request["name"]](**request["arguments"])
            reply = {"wall": 1000 * (time.perf_counter() - wall), "cpu": 1000 * (time.process_time() - cpu)}
            print(json.dumps({**reply, "result": result if request["wantsResult"] else None}, default=save_array), file=replies)
