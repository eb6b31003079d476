"""The local worker processes. A decoder that crashes takes down one of these, and not the job."""

import multiprocessing
import os
import signal
import threading
import time

import loky

# There is a process for each core, so each library keeps to one thread.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_MAX_WORKERS = 60  # Windows cannot wait on more


def worker_count() -> int:
    return min(loky.cpu_count(), _MAX_WORKERS)


def start_pool() -> loky.ProcessPoolExecutor:
    # Unlike multiprocessing's, loky's workers do not run the caller's script again.
    pool = loky.ProcessPoolExecutor(
        worker_count(), initializer=_prepare_worker, initargs=(os.getpid(),), env=_ONE_THREAD
    )
    # The workers inherit the hold, so Ctrl-C cannot catch one half started and have it print a traceback.
    _hold_interrupts(True)
    try:
        pool.submit(os.getpid)
    finally:
        _hold_interrupts(False)
    return pool


def _hold_interrupts(hold: bool) -> None:
    if os.name != "nt":
        signal.pthread_sigmask(
            signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, {signal.SIGINT, signal.SIGTERM}
        )


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    _hold_interrupts(False)
    threading.Thread(target=_exit_with_parent, args=(parent,), daemon=True).start()


def _exit_with_parent(parent: int) -> None:
    if os.name == "nt" and (process := multiprocessing.parent_process()):
        process.join()  # Windows goes on reporting a dead parent's id
    else:
        while os.getppid() == parent:
            time.sleep(0.2)
    os._exit(1)
