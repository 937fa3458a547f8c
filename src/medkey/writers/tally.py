"""How a run went."""

from dataclasses import dataclass

from medkey.results import Result


@dataclass
class Tally:
    """How many Results had keyphrases, had none, and failed."""

    done: int = 0
    empty: int = 0
    failed: int = 0

    def add(self, result: Result) -> None:
        """Count one more."""
        if result.error is not None:
            self.failed += 1
        elif result.keyphrases:
            self.done += 1
        else:
            self.empty += 1

    @property
    def total(self) -> int:
        """How many were counted."""
        return self.done + self.empty + self.failed

    def __str__(self) -> str:
        return f"{self.done:,} done, {self.empty:,} empty, {self.failed:,} failed"
