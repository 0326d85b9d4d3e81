"""The time limit, in CPU time, so that a busy machine changes no mark.

It interrupts a step as Jupyter's stop button does. One that goes on all the same, as a loop inside
C code does, is ended with its process. Windows has neither timer, but only the runner's clock.
"""

import signal
import sys
import threading
import time
import traceback
from types import CodeType

from errorlab.time_limit import OutOfTime

TICK, GRACE = 0.25, 1  # seconds
real_sleep = time.sleep


class Clock:
    def __init__(self) -> None:
        self.rang, self.deadline = False, 0.0
        # Many cells may call one endless function, which should cost the time limit only once.
        self.endless: set[CodeType] = set()
        if sys.platform != "win32":
            signal.signal(signal.SIGVTALRM, self.tick)
        time.sleep = self.sleep  # type: ignore[assignment]

    def start(self, seconds: float) -> None:
        self.rang, self.deadline = False, time.process_time() + seconds
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_VIRTUAL, TICK, TICK)
            signal.setitimer(signal.ITIMER_PROF, seconds + GRACE)

    def tick(self, *_signal: object) -> None:
        callers = (caller for caller, _ in traceback.walk_stack(sys._getframe()))
        theirs = [c.f_code for c in callers if c.f_globals.get("__name__") == "__main__"]
        if theirs and (time.process_time() > self.deadline or self.endless.intersection(theirs)):
            self.endless.add(theirs[0])
            self.rang = True
            raise OutOfTime

    def sleep(self, seconds: float) -> None:
        """It counts too, and nobody waits for a sleep that would end after the limit."""
        if threading.current_thread() is threading.main_thread():
            self.deadline -= seconds
            self.tick()
        real_sleep(seconds)
