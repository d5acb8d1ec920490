"""A real repository's names in the real Parakeet's search, with no daemon."""

import anyio
import pytest

from tests.bench.names import hear
from tests.rig import recognising
from tests.rig.repositories import SAID, WRITTEN, repository
from tests.rig.sound import read_audio
from tests.rig.speech import spoken
from yazses.dictation.repositories import read_names
from yazses.text.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def both_ways(tmp_path_factory):
    """Given a sentence, it returns what is heard without the names, and with them."""
    engine, own = recognising.engine("parakeet"), Vocabulary()
    names = anyio.run(read_names, repository(tmp_path_factory.mktemp("project")))
    ways = own.suggest, lambda text: names.suggest(text, own)
    return lambda said: [hear(engine, read_audio(spoken(said)), suggest) for suggest in ways]


@pytest.mark.parametrize(
    ("said", "name"), [(SAID, WRITTEN), ("Read the quokka store tests.", "QuokkaStore")]
)
def test_a_name_is_written_right_only_with_the_index(both_ways, said, name):
    without, with_names = both_ways(said)
    assert name not in without and name in with_names.split()


@pytest.mark.parametrize("said", ["Please run tests.", "Show the user name in the header."])
def test_prose_that_sounds_like_a_name_is_left_alone(both_ways, said):
    without, with_names = both_ways(said)
    assert with_names == without != ""
