import pytest

from evalharness import DatasetError, HarnessError, connect, load_dataset, regrade, run
from tests.evalharness.helpers import Spy, case, dataset


def said(role, content):
    return {"role": role, "content": content}


CHAT = [
    said("system", "Be kind."),
    said("user", "Hi"),
    said("assistant", "Yo"),
    said("user", "Ok?"),
]
SUITE = dataset(case("a", input=CHAT))


def sent(server, provider, messages):
    model = connect(provider, "m", base_url=server.url, system_prompt="Be brief.")
    assert run(dataset(case("a", input=messages)), model)["passed"] == 1
    return server.requests[-1]["body"]


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_a_chat_server_gets_every_message_after_the_system_prompt(server, provider):
    assert sent(server, provider, CHAT)["messages"] == [said("system", "Be brief."), *CHAT]


def test_anthropic_gets_the_opening_system_messages_apart(server):
    body = sent(server, "anthropic", CHAT)
    assert (body["system"], body["messages"]) == ("Be brief.\n\nBe kind.", CHAT[1:])
    body = sent(server, "anthropic", CHAT[:1])
    assert (body["system"], body["messages"]) == ("Be brief.", [said("user", "Be kind.")])


def test_a_function_gets_its_own_copy_with_the_template_around_the_last_message():
    seen = []

    def chat(messages):
        seen.append([messages.pop(), messages[0].pop("content")])
        return "yes"

    assert run(SUITE, chat, trials=2, prompt="Q: {{input}}")["passed"] == 2
    assert seen == [[said("user", "Q: Ok?"), "Be kind."]] * 2


def test_the_judge_and_the_report_show_the_whole_conversation(tmp_path):
    judge = Spy("FAIL")
    suite = dataset(case("a", grader="llm_judge", input=CHAT))
    report = run(suite, Spy(), judge=judge, split="dev", save_report=tmp_path / "r.json")
    shown = "system: Be kind.\n\nuser: Hi\n\nassistant: Yo\n\nuser: Ok?"
    assert report["failed_inputs"] == {"a": shown} and shown in judge.calls[0]


def test_an_edited_conversation_cannot_be_graded_again():
    report = run(SUITE, Spy("no"))
    assert regrade(report, dataset(case("a", value="no", input=CHAT)))["passed"] == 1
    with pytest.raises(HarnessError, match="input of these cases changed"):
        regrade(report, dataset(case("a", input=CHAT[1:])))


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        ([], "must end with"),
        (CHAT[:3], "must end with"),
        (["Hi"], "message 1 must be an object"),
        ([said("tool", "4")], "role of message 1"),
        ([said("user", [{"type": "image_url"}])], "content of message 1"),
    ],
)
def test_a_conversation_that_cannot_be_sent_is_refused(messages, cause):
    with pytest.raises(DatasetError, match=cause):
        load_dataset(dataset(case("a", input=messages)))
