"""Ways to draw lesson 5's chart, and the rules that a reader would find broken in each."""

import textwrap
from pathlib import Path

import pytest

from autograder.masters.reference import Reference
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.observe import LocalLearner
from evalcourse.checks.runner import run_check
from evalcourse.checks.subject import Subject

REFERENCE = Reference(Path(__file__).parents[3])
ANSWER = """
import textwrap
import numpy as np
from matplotlib import patches, patheffects, ticker

def final_evaluation(cases, selected, registry):
    report = run_eval(cases, registry[selected], "test")
    groups = report["summary"]["groups"]
    names, x = list(groups), np.arange(len(groups))
    acc, ns = (np.array([group[key] for group in groups.values()]) for key in ("accuracy", "n"))
    labels = [f"n={{n}}" for n in ns]
{}
    return report
"""
PARTS = {
    "axes": "fig, ax = plt.subplots()",
    "bars": "bars = ax.bar(x, acc)",
    "names": "ax.set_xticks(x, names)",
    "counts": "ax.bar_label(bars, labels)",
    "scale": "ax.set_ylim(0, 1.15)",
    "title": "ax.set_title(selected)",
    "more": "",
}
TWO_PANELS = "fig, (ax, other) = plt.subplots({})"


def each(call):
    return f"for i, a, label, name, n in zip(x, acc, labels, names, ns): {call}"


RIGHT = {
    "centred": {"counts": "ax.bar_label(bars, labels, label_type='center')"},
    "white in a box": {"counts": each("ax.text(i, a / 2, label, c='w', bbox={'fc': 'k'})")},
    "white where it fits": {
        "counts": each("ax.text(i, a / 2, label, ha='center', c='w' if a > 0.2 else 'k')")
    },
    "outlined": {
        "counts": "ax.bar_label(bars, labels, color='w', "
        "path_effects=[patheffects.withStroke(linewidth=2, foreground='k')])"
    },
    "just above the axes": {
        "counts": each("ax.text(i, a + 0.05, label)"),
        "scale": "plt.ylim(0, 1)",
    },
    "below the names": {"counts": each("ax.text(i, -0.2, label, ha='center', va='top')")},
    "arrows": {"counts": each("ax.annotate(label, (i, a), (i + 0.6, 1.1), arrowprops={})")},
    "figure text": {
        "counts": "ax.set_xlim(-0.5, len(x) - 0.5)\n"
        + each("fig.text(0.125 + 0.775 * (i + 0.5) / len(x), 0.02, label, ha='center')"),
        "title": "fig.text(0.1, 0.95, selected)",
    },
    "text as title": {"title": "ax.text(0, 1.05, selected, transform=ax.transAxes)"},
    "footnote with a name": {"more": "fig.text(0.5, 0.01, 'weakest: ' + names[0])"},
    "high suptitle": {"title": "fig.suptitle(textwrap.fill(selected, 8), y=1.1)"},
    "wrapped": {"names": "ax.set_xticks(x, [textwrap.fill(name, 4) for name in names])"},
    "prettified": {
        "names": "plt.xticks(x, [n.replace('_', ' ').title() for n in names], rotation=45)"
    },
    "count in the name": {
        "names": "ax.set_xticks(x, [f'{name} ({n})' for name, n in zip(names, ns)])",
        "counts": "",
    },
    "names as text": {
        "names": "ax.set_xticks([])\n" + each("ax.text(i, -0.06, name, ha='center')")
    },
    "minor ticks": {"counts": "ax.set_xticks(x + 0.01, ['\\n' + t for t in labels], minor=True)"},
    "track": {"bars": "ax.bar(x, 1, color='0.9'); bars = ax.bar(x, acc, 0.6)"},
    "labelled track": {"bars": "ax.bar(x, acc); bars = ax.bar(x, 1, color='0.9', zorder=0)"},
    "outline on top": {"more": "ax.bar(x, 1, fill=False)"},
    "remainder": {"bars": "ax.bar(x, acc); bars = ax.bar(x, 1 - acc, bottom=acc, color='r')"},
    "stub at zero": {"more": "ax.bar(x[acc == 0], 0.02, color='r')"},
    "hollow": {"bars": "bars = ax.bar(x, acc, fill=False, hatch='//')"},
    "rectangles": {
        "bars": each("ax.add_patch(patches.Rectangle((i - 0.4, 0), 0.8, a))"),
        "counts": each("ax.text(i, a, label)") + "\nax.set_xlim(-1, len(x))",
    },
    "second panel": {"axes": TWO_PANELS.format("1, 2"), "more": "other.bar(names, ns)"},
    "counts in a panel below": {
        "axes": TWO_PANELS.format("2, sharex=True"),
        "counts": "other.bar_label(other.bar(x, ns))",
    },
    "twin axes": {
        "counts": "twin = ax.twinx(); twin.plot(x, ns)\n" + each("twin.text(i, n, label)")
    },
    "axis along the top": {
        "counts": "top = ax.twiny(); top.set_xticks(x, labels); top.set_xlim(ax.get_xlim())"
    },
    "table": {
        "names": "ax.set_xticks([]); ax.set_xlim(-0.5, len(x) - 0.5)",
        "counts": "ax.table([ns], rowLabels=['n'], colLabels=names)",
    },
    "table without names": {"counts": "ax.table([labels], bbox=[0, -0.2, 1, 0.08])"},
    "table at the side": {
        "axes": TWO_PANELS.format("1, 2"),
        "counts": "other.axis('off'); other.table(list(zip(names, ns)), loc='center')",
    },
    "legend": {"counts": "ax.legend(bars, [f'{k}: {t}' for k, t in zip(names, labels)])"},
    "legend by colour": {
        "bars": each("ax.bar(i, a, label=label, color=plt.cm.tab20(i))"),
        "counts": "ax.legend()",
    },
    "whiskers and a line": {
        "bars": "bars = ax.bar(x, acc, yerr=0.1)",
        "more": "ax.axhline(0.5); ax.axhspan(0.4, 0.6, alpha=0.2); ax.text(x[-1], 0.5, 'all: 5/9')",
    },
    "percent formatter": {"more": "ax.yaxis.set_major_formatter(ticker.PercentFormatter(1))"},
    "percent labels": {"more": "ax.set_yticks([0, 0.25, 1], ['0', '25', '100'])"},
    "no y axis": {"more": "ax.set_yticks([]); fig.tight_layout()"},
    "pandas": {
        "bars": "import pandas; pandas.Series(acc, names).plot.bar(ax=ax); bars = ax.containers[0]",
        "names": "",
    },
    "dark style": {"axes": "plt.style.use('dark_background'); fig, ax = plt.subplots()"},
    "default style, closed unseen": {
        "axes": "plt.style.use('default'); fig, ax = plt.subplots()",
        "more": "plt.close(fig)",
    },
    "cleared twice": {"more": "fig.clf(); fig.clear()"},
    "without pyplot": {"axes": "fig = plt.Figure(); ax = fig.subplots()", "more": "display(fig)"},
    "title at the right": {"title": "ax.set_title(selected, loc='right')"},
    "secondary axis": {"counts": "ax.secondary_xaxis('top').set_xticks(x, labels)"},
    "arrows at names": {
        "bars": "ax.bar(names, acc)",
        "counts": each("ax.annotate(label, (name, a), (i + 0.6, 1.1), arrowprops={})"),
    },
    "subfigure": {"axes": "fig = plt.figure().subfigures(1, 2)[1]; ax = fig.subplots()"},
}
WRONG = {
    "counts": {
        "far above": {"counts": each("ax.text(i, a + 2, label)")},
        "far below": {"counts": each("ax.text(i, -1, label)")},
        "as a share of the axes": {"counts": each("ax.text(i, a, label, transform=ax.transAxes)")},
        "clipped": {"counts": each("ax.text(i, a + 0.2, label, clip_on=True)")},
        "points outside": {"counts": each("ax.annotate(label, (i, a + 0.2))")},
        "white on white": {"counts": "ax.bar_label(bars, labels, label_type='center', color='w')"},
        "transparent": {"counts": "ax.bar_label(bars, labels, alpha=0)"},
        "tiny": {"counts": "ax.bar_label(bars, labels, fontsize=1)"},
        "behind the bars": {"counts": "ax.bar_label(bars, labels, label_type='center', zorder=0)"},
        "one bar along": {"counts": each("ax.text(i + 1, a, label)")},
        "swapped between level bars": {
            "counts": "ax.bar_label(bars, [dict(zip(acc, labels))[a] for a in acc])"
        },
        "table out of step": {"counts": "ax.table([ns[::-1]], colLabels=names)"},
        "legend of one colour": {"counts": "ax.legend(bars, labels)"},
        "in the title": {"counts": "fig.suptitle(', '.join(labels))"},
    },
    "bars": {
        "1.00%": {"more": "ax.yaxis.set_major_formatter(ticker.PercentFormatter())"},
        "10000%": {
            "bars": "bars = ax.bar(x, 100 * acc)",
            "scale": "ax.yaxis.set_major_formatter('{x:.0%}')",
        },
        "false ticks": {"more": "ax.set_yticks([0, 0.5, 1], ['0%', '25%', '50%'])"},
        "zoomed": {"scale": "ax.set_ylim(max(0, min(acc) - 0.1), 1.15)"},
        "flattened": {"scale": "ax.set_ylim(0, max(ns))"},
        "upside down": {"more": "ax.invert_yaxis()"},
        "logarithmic": {"scale": "ax.set_yscale('symlog', linthresh=0.01)"},
        "floating": {"bars": "bars = ax.bar(x, acc, bottom=0.1)"},
        "on top of the errors": {
            "bars": "ax.bar(x, 1 - acc); bars = ax.bar(x, acc, bottom=1 - acc)"
        },
        "transparent bars": {"bars": "bars = ax.bar(x, acc, alpha=0)"},
        "white bars": {"bars": "bars = ax.bar(x, acc, color='w')"},
        "track in front": {"more": "ax.bar(x, 1, color='0.9')"},
        "relative to the best": {"bars": "bars = ax.bar(x, acc / (max(acc) or 1))"},
        "two bars each": {"bars": "bars = ax.bar(x, acc, 0.3); ax.bar(x + 0.3, 1 - acc, 0.3)"},
    },
    "names": {
        "cut short": {"names": "ax.set_xticks(x, [name[:15] for name in names])"},
        "first word": {"names": "ax.set_xticks(x, [name.split()[0] for name in names])"},
        "shifted": {"names": "ax.set_xticks(x + 1, names)"},
        "switched off": {"more": "ax.tick_params(labelbottom=False)"},
        "no axes": {"more": "ax.axis('off')"},
        "white names": {"more": "ax.tick_params(colors='w')"},
    },
    "title": {
        "white title": {"title": "ax.set_title(selected, color='w')"},
        "after show": {"title": "plt.show(); ax.set_title(selected)"},
        "footnote": {"title": "fig.supxlabel(selected)"},
        "respelt": {"title": "ax.set_title(selected.replace('_', ' '))"},
    },
}


def answer(parts):
    return ANSWER.format(textwrap.indent("\n".join((PARTS | parts).values()), "    "))


def broken_groups(parts):
    import matplotlib

    name = "final_evaluation"
    learner = LocalLearner(REFERENCE.load(name, answer(parts)))
    subject = Subject(name, learner, REFERENCE.steps_for(name))
    rules = [rule for rule in find_exercise(name).rules if rule.group in WRONG]
    with matplotlib.rc_context():
        findings = {rule.group: run_check(rule, subject) for rule in rules}
    return {group: finding.message for group, finding in findings.items() if finding}


@pytest.mark.parametrize("form", RIGHT)
def test_a_chart_that_a_reader_can_read_passes(form):
    assert broken_groups(RIGHT[form]) == {}


@pytest.mark.parametrize(("group", "form"), [(g, form) for g in WRONG for form in WRONG[g]])
def test_a_misleading_chart_breaks_only_its_own_rule(group, form):
    broken = broken_groups(WRONG[group][form])
    assert list(broken) == [group], broken
    assert "crashed" not in broken[group] and "check itself" not in broken[group]
