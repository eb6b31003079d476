"""How a job tells its caller where it is."""

from collections.abc import Callable

# Called with the stage's name and the share of that stage done. An exception from it cancels the job.
Progress = Callable[[str, float], None]


def no_progress(stage: str, done: float) -> None:
    """Stands in where the caller does not listen."""
