import os
import time

import pytest

from medkey import MedkeyError, UsageError
from medkey.workers import map_in_order


def test_outcomes_keep_the_order_of_their_tasks():
    tasks = [range(3_000_000), *(range(size) for size in range(12))]
    assert list(map_in_order(sum, iter(tasks), 2)) == [sum(task) for task in tasks]


def test_a_dead_worker_is_reported():
    with pytest.raises(MedkeyError, match=r"worker process died \(exit status 9\)"):
        list(map_in_order(os._exit, iter([9] * 10), 2))


def test_a_failure_in_a_worker_does_not_quote_its_task():
    with pytest.raises(MedkeyError, match="unexpected ValueError") as caught:
        list(map_in_order(int, iter(["chest pain"]), 2))
    assert "chest" not in str(caught.value)


def test_printing_does_not_disturb_the_replies():
    assert list(map_in_order(print, iter(["x" * 100_000] * 2), 1)) == [None, None]


def test_an_interrupt_does_not_wait_for_busy_workers():
    def tasks():
        yield 3600
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(map_in_order(time.sleep, tasks(), 2))


def test_what_cannot_be_pickled_is_a_wrong_call():
    with pytest.raises(UsageError, match="pickled"):
        list(map_in_order(lambda task: task, iter([1]), 2))
