"""Simulated annotators who label at a human pace."""

import random
import secrets
import threading
from statistics import fmean
from typing import Self

import requests

from label_ranker.demo.people import Person


class SimulatedCrowd:
    """Within a `with` block, these people take tasks and answer them with the truth."""

    def __init__(
        self,
        project_id: int,
        truth: dict[int, str],
        people: list[Person],
        seconds_a_task: tuple[float, float] = (5, 15),
    ) -> None:
        self._project_id = project_id
        self._truth = truth
        self._seconds_a_task = seconds_a_task
        self._stop = threading.Event()
        self._threads = [
            threading.Thread(target=self._work, args=(person, seed), daemon=True)
            for seed, person in enumerate(people)
        ]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def _work(self, person: Person, seed: int) -> None:
        pace = random.Random(seed)
        # People do not all start in the same instant.
        pause = pace.uniform(0, fmean(self._seconds_a_task))
        while not self._stop.wait(pause):
            try:
                pause = 0 if self._label_one(person, pace.uniform(*self._seconds_a_task)) else 1
            except requests.RequestException:
                pause = 1

    def _label_one(self, person: Person, seconds: float) -> bool:
        task = person.next_task(self._project_id)
        if task is None or self._stop.wait(seconds):
            return False
        if label := self._truth.get(task["id"]):
            person.submit(task["id"], label, lead_time=seconds)
        else:
            person.submit(task["id"], "", result=[], was_cancelled=True)
        return True


def simulated_annotator(url: str) -> Person:
    """Sign up a new simulated annotator with the Label Studio at this address."""
    return Person(url, f"simulated-{secrets.token_hex(4)}@example.com", secrets.token_urlsafe())
