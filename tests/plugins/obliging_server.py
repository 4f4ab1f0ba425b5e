"""A plugin's server that runs the Python code of each operation, on a thread of its own, and returns ``result``."""

import json
import os
import queue
import sys
import threading

told, answers, deaf, writing = {}, queue.Queue(), threading.Event(), threading.Lock()


def send(**message):
    with writing:
        print(json.dumps({"jsonrpc": "2.0", **message}))


def ask(method, **params):
    send(id="mine", method=method, params=params)
    return answers.get()


def run(request):
    names = {**globals(), "result": os.getpid()}
    try:
        exec(request["params"]["arguments"]["code"], names)
    except Exception as error:
        send(id=request["id"], error={"code": 1, "message": repr(error)})
    else:
        send(id=request["id"], result=names["result"])


if __name__ == "__main__":
    for line in sys.stdin:
        message = json.loads(line)
        if deaf.is_set():
            threading.Event().wait()
        elif "method" not in message:
            answers.put(message)
        elif message["method"] == "operations.run":
            threading.Thread(target=run, args=[message]).start()
        else:
            told.update(message.get("params", {}))
            if "id" in message:
                send(id=message["id"], result=None)
