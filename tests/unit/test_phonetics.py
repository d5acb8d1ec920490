import pytest

from yazses.phonetics import is_a_respelling


@pytest.mark.parametrize(
    ("heard", "term"),
    [("pie torch", "PyTorch"), (" MyPi", "mypy"), ("UV corn", "Uvicorn"), ("symphony", "Symfony")],
)
def test_other_letters_for_the_same_sound_are_a_respelling(heard, term):
    assert is_a_respelling(heard, term)


@pytest.mark.parametrize(
    ("heard", "term"),
    [("is not", "is_not"), ("rust", "Rust"), ("containers", "container"), ("next", "Nuxt")],
)
def test_the_same_letters_or_another_sound_are_not(heard, term):
    assert not is_a_respelling(heard, term)
