import subprocess
import sys

THREADS = """
import ctypes, threading
from gateway.heap import share_one_heap
share_one_heap()
(thread := threading.Thread(target=bytearray, args=[10_000])).start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


def test_threads_get_no_heaps_of_their_own():
    done = subprocess.run([sys.executable, "-c", THREADS], capture_output=True, text=True, check=True)
    assert done.stderr.count("Arena ") == 1
