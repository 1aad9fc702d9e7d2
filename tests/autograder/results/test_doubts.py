import pytest

from autograder.results import CellResult, added_test
from autograder.results.doubts import doubt_about
from evalcourse.checks import forms
from evalcourse.checks.model import Status
from tests.autograder.sandbox.helpers import cell


def doubt_after(error):
    test = cell("", "test", grade=True, points=1)
    test["outputs"] = CellResult([added_test(Status.FAILED, "", error)]).outputs()
    return doubt_about([test], ["def answer(): pass"], {"python": "", "ran_well": []})


@pytest.mark.parametrize("predictor", [form for form, _ in forms.callables(lambda text: text)])
def test_what_a_checks_own_predictor_lacks_is_no_matter_of_versions(predictor):
    with pytest.raises(AttributeError) as raised:
        _ = predictor.name
    assert doubt_after(f"AttributeError: {raised.value}") == ""
    assert doubt_after("AttributeError: 'DataFrame' object has no attribute 'name'")
