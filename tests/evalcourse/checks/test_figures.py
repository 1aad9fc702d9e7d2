"""Which figures a check sees, and what it leaves of the learner's own."""

import matplotlib.pyplot as plt
import nbformat
import pytest
from nbclient import NotebookClient

from evalcourse.checks.observe import Call, LocalLearner

ANSWERS = """
import IPython.display
import matplotlib.pyplot as plt
from evalcourse.checks.observe import Call, LocalLearner
from evalcourse.lesson import showing_charts

def bare():
    figure = plt.Figure()
    figure.subplots().bar(["a"], [1])
    return figure

def displayed():
    IPython.display.display(bare())

def on_current_axes():
    plt.bar(["a"], [1])
    plt.show()
    plt.close("all")

def count_charts(name):
    return len(LocalLearner(globals()).call(Call(name, (), 60)).charts)
"""


@pytest.mark.parametrize("name", ["bare", "on_current_axes"])
def test_a_check_leaves_the_learners_own_figures_as_they_were(name):
    names = {}
    exec(ANSWERS, names)
    plt.close("all")
    current, other = plt.figure("mine"), plt.figure()
    plt.figure(current)
    assert len(LocalLearner(names).call(Call(name, (), 60)).charts) == 1
    assert plt.gcf() is plt.figure("mine") is current and not current.axes
    plt.close(current)
    assert plt.gcf() is other
    plt.close(other)


def test_in_a_kernel_only_the_learners_own_figures_are_shown(tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    images = {
        ANSWERS: 0,
        "assert count_charts('displayed') == count_charts('on_current_axes') == 1": 0,
        "plt.plot([1, 2]); assert count_charts('on_current_axes') == len(plt.gca().lines) == 1": 1,
        "with showing_charts(): displayed(); on_current_axes()": 2,
        "plt.plot([1, 2]); plt.show()": 1,
    }
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, images)])
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert [
        sum("image/png" in output.get("data", {}) for output in cell.outputs)
        for cell in notebook.cells
    ] == [*images.values()]
