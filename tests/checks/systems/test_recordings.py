"""The recordings of `systems` are those of today's plans, and every answer has its label."""

import json

import pytest
from evalcourse.exercises.systems import material

from tools.record.retrieval import handbook_digest
from tools.record.systems import PLANS

QUESTIONS = {question["id"]: question for question in material.load_questions()}


def stored(name):
    return json.loads((material.RECORDINGS / f"{name}.json").read_bytes())


def test_every_plan_is_recorded():
    assert {path.stem for path in material.RECORDINGS.glob("*.json")} == set(PLANS)


@pytest.mark.parametrize("name", PLANS)
def test_a_recording_answers_exactly_todays_texts(name):
    texts, entries = PLANS[name].texts(), stored(name)["replies"].values()
    assert len(entries) == len(set(texts.values()))  # a text with several ids is asked once
    replayed = {text: material.recorded(name, text) for text in texts.values()}
    assert replayed == {texts[entry["id"]]: entry["reply"] for entry in entries}


@pytest.mark.parametrize("name", PLANS)
def test_a_recording_was_made_as_its_command_would_make_it_today(name):
    plan, made = PLANS[name], stored(name)["provenance"]
    handbook = {"handbook": handbook_digest()} if plan.prompt is None else {}
    assert (made["model"], made["revision"]) == (plan.model, plan.revision)
    assert (made["prompt"], made["settings"]) == (plan.prompt, plan.settings | handbook)
    assert made["command"] == f"python -m tools.record {name}"


def test_exactly_the_recorded_answers_have_a_label():
    answers = {
        (entry["id"].split()[0], entry["reply"])
        for _, answerer in material.SYSTEMS.values()
        for entry in stored(answerer)["replies"].values()
    }
    labels = json.loads((material.RECORDINGS.parent / "labels.json").read_bytes())["labels"]
    assert sorted((entry["question"], entry["reply"]) for entry in labels) == sorted(answers)
    for question, reply in answers:
        allowed = {"wrong", "abstained"} | ({"right"} if QUESTIONS[question]["passages"] else set())
        assert material.label(QUESTIONS[question], reply) in allowed


def test_another_reply_or_question_has_no_label():
    reply = material.usual_answer("A", QUESTIONS["q001"])
    for question, other in (("q001", f"{reply} "), ("q002", reply)):
        with pytest.raises(LookupError, match=f"{question} has no label"):
            material.label(QUESTIONS[question], other)
