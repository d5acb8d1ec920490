import pytest

from tests.rig.desktop import Desktop

# Tests run side by side, where threads that wait for each other only burn time.
# So does an overlay that no test looks at.
Desktop.usual_settings = {"YAZSES_STT_THREADS": "1", "YAZSES_FEEDBACK_OVERLAY": "false"}


@pytest.fixture
def bare():
    """A desktop of this test's own, with nothing running."""
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def own(bare):
    """A desktop of this test's own, up but with no daemon."""
    return bare.up()


@pytest.fixture(scope="module")
def shared():
    with Desktop() as desktop:
        yield desktop.up().start_daemon()


@pytest.fixture
def desk(shared):
    """A daemon with default settings and an empty terminal, shared by a module's tests."""
    shared.screen.focus(shared.terminal)
    shared.screen.tap("Shift_L")  # A key of the user's: the next text continues nothing.
    shared.typed()
    shared.terminal.clear()
    shared.notifications.shown.clear()
    return shared
