from html import unescape

import pytest

from errorlab import guess
from errorlab.questions import all_questions


@pytest.mark.parametrize("name", all_questions())
def test_the_first_press_counts_and_explains_every_option(name):
    assert sum(option.right for option in guess(name).options) == 1
    for index, option in enumerate(guess(name).options):
        question = guess(name)
        assert question.reasons.value == "" and len(option.text) < 60
        question.buttons[index].click()
        question.buttons[index - 1].click()
        shown = unescape(question.reasons.value)
        assert ("Your guess is right" in shown) == option.right
        assert f"(your guess): {option.text}" in shown
        assert all(other.why.split("`")[0] in shown for other in question.options)


def test_the_still_form_folds_the_answer():
    bundle = guess("accuracy")._repr_mimebundle_()
    asked, folded = bundle["text/html"].split("<details>")
    assert "Model B" in asked and "lucky" in folded
    assert "lucky" not in asked + bundle["text/plain"]


def test_an_unknown_question_is_named():
    with pytest.raises(ValueError, match="no question 'nope'"):
        guess("nope")
