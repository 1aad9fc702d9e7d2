"""Tries each master notebook and a blank copy of it, once for each edition."""

from dataclasses import asdict

from autograder.gradebook.storage import Book
from autograder.grading.pool import Pool
from autograder.results.trial import Trial


def try_masters(book: Book, pool: Pool, *, force: bool) -> None:
    """A master that failed is tried again, since a missing package may have been installed."""
    for name, (edition, trial) in book.transact(_stored, book).items():
        if edition == book.lessons[name].checks and not trial.master_fails and not force:
            pool.trials[name] = trial
    if untried := [name for name in book.lessons if name not in pool.trials]:
        pool.start(1)
        pool.try_masters(untried)
        trials = {name: [book.lessons[name].checks, asdict(t)] for name, t in pool.trials.items()}
        book.transact(lambda: book.save(book.load() | {"trials": trials}))


def trial_warnings(book: Book) -> list[str]:
    trials = book.transact(_stored, book).items()
    return [str(warning) for name, (_, trial) in sorted(trials) for warning in trial.warnings(name)]


def _stored(book: Book) -> dict[str, tuple[str, Trial]]:
    stored = book.load().get("trials", {}).items()
    return {name: (key, Trial(**trial)) for name, (key, trial) in stored if name in book.lessons}
