"""Lesson 5. A chart is slow to make, so all rules look at the same generated run."""

from random import Random

from evalcourse.exercises.harness import final_test as rules

from autograder.hidden import SEED, hidden
from evalcourse.checks.subject import Subject

from .generate import names, token
from .scenarios import scenario


def final_run(rng: Random) -> rules.Trial:
    """Test categories that differ in size: one empty bar, one full, and three between."""
    categories = [token(rng) + ending for ending in ("", "é", "_per_post", " 2", "-Zoë")]
    rng.shuffle(categories)
    sizes = rng.sample(range(3, 9), len(categories))
    rights = [0, sizes[1], *(rng.randint(1, size - 2) for size in sizes[2:])]
    misses = ("json", "wrong", "model", "schema")
    test = [
        ("test", category, "right" if n < right else misses[(n - right) % len(misses)])
        for category, right, size in zip(categories, rights, sizes, strict=True)
        for n in range(size)
    ]
    dev = [("dev", name, "right") for name in (token(rng), *categories[:3])]
    name = f"{names(rng)[0]}-één"
    return rules.Trial(scenario(rng, [*dev, *test]), "other cases, categories and names", name)


TRIAL = final_run(Random(SEED))


@hidden(rules.returns_test_report)
def report_of_another_run(final: Subject, rng: Random) -> None:
    rules.returns_test_report(final, [TRIAL])


@hidden(rules.only_selected_on_test)
def other_registry(final: Subject, rng: Random) -> None:
    rules.only_selected_on_test(final, [TRIAL])


@hidden(rules.valid_choice)
def other_choices(final: Subject, rng: Random) -> None:
    name, plan = names(rng)[0], scenario(rng, [("dev", "a", "right"), ("test", "a", "right")])
    # The visible check has tried every kind, so a few are enough to expose a hard-coded name.
    for selected, registry, given in rng.sample(rules.bad_choices(name, plan.predictor()), 8):
        final.refuses(plan.cases, selected, registry, given=given)


@hidden(rules.bar_per_category)
def unequal_groups(final: Subject, rng: Random) -> None:
    rules.bar_per_category(final, [TRIAL])


@hidden(rules.names_on_x_axis)
def other_categories(final: Subject, rng: Random) -> None:
    rules.names_on_x_axis(final, [TRIAL])


@hidden(rules.count_at_each_bar)
def counts_with_invalid_replies(final: Subject, rng: Random) -> None:
    rules.count_at_each_bar(final, [TRIAL])


@hidden(rules.variant_in_title)
def another_name(final: Subject, rng: Random) -> None:
    rules.variant_in_title(final, [TRIAL])
