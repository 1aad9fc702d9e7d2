import pytest

from autograder.audit.mutation import mutants_of


def changed(source):
    return {mutant.change: mutant.code for mutant in mutants_of(source)}


@pytest.mark.parametrize(
    ("source", "change", "code"),
    [
        ("y = 1 <= x <= 8", "<= -> < (#2)", "y = 1 <= x < 8"),
        ("y = 1 <= x <= 8", "drop 1", "y = x <= 8"),
        ("y = 1 <= x <= 8", "8 -> 9", "y = 1 <= x <= 9"),
        ("y = a or not b", "drop a", "y = not b"),
        ("y = a or not b", "drop not", "y = a or b"),
        ("y = a or not b", "or -> and", "y = a and (not b)"),
        ("y += 1", "assign instead", "y = 1"),
        ("y = {'a': 1, 'b': 2}", "drop 'a'", "y = {'b': 2}"),
        ("y = [x for x in a if x.ok]", "drop x.ok", "y = [x for x in a]"),
        ("y = min(a, key=f)", "drop key=f", "y = min(a)"),
        ("y = dict(a)", "drop dict()", "y = a"),
        ("y = a.strip()", "drop .strip()", "y = a"),
        ("y = a if b else c", "condition -> False", "y = a if False else c"),
        ("y = 1\nz = y", "drop the statement", "y = 1\npass"),
    ],
)
def test_makes_the_change_that_it_names(source, change, code):
    assert changed(source)[change].replace("(not b)", "not b") == code.replace("(not b)", "not b")


def test_leaves_given_code_and_the_wording_of_errors_alone():
    source = '''def f(x=1):
    """Refuses 2."""
    ### BEGIN SOLUTION
    raise ValueError("too " + "large")
    ### END SOLUTION
given = 3'''
    assert list(changed(source)) == ["drop the statement", "ValueError -> TypeError"]


COSMETIC = """
def plot(rows, alpha=0.05):
    def refuse(why, limit):
        raise ValueError(why)

    colour = "red" if rows else "grey"
    message = "there are no rows"
    if not rows:
        raise ValueError(message)
    if len(rows) > 9:
        refuse("too many rows", 9)
    print("drawing", len(rows))
    plt.bar(rows, rows, color=colour, edgecolor="black", width=0.5)
    plt.ylabel("accuracy")
    return "all is well"
"""


def test_a_changed_message_or_colour_is_cosmetic_and_nothing_else_is():
    cosmetic = {mutant.change for mutant in mutants_of(COSMETIC) if mutant.is_cosmetic}
    texts = ("red", "grey", "there are no rows", "too many rows", "drawing", "black", "accuracy")
    assert cosmetic == {
        *(f"'{text}' -> '{text}X'" for text in texts),
        *("condition -> True", "condition -> False", "drop the statement"),
        *("drop color=colour", 'drop edgecolor="black"'),
    }
    dropped = [m.line for m in mutants_of(COSMETIC) if m.is_cosmetic and "statement" in m.change]
    assert dropped == ['print("drawing", len(rows))']
