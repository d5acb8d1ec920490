import pytest

from tests.rig.processes import wait_until


@pytest.fixture(scope="module", autouse=True)
def patience():
    """An emulated processor takes some thirty times as long."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wait_until, "__defaults__", (120,))
        yield
