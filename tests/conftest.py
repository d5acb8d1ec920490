import os
import sys

import pytest
from hypothesis import Phase, settings

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As `yazses` does; NumPy reads it at import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Some tests import ONNX Runtime before `yazses`.

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")
settings.register_profile(
    "unshrunk", settings.get_profile("quick"), phases=[Phase.explicit, Phase.generate]
)

KINDS = {"linux": {"linux", "posix"}, "darwin": {"posix"}, "win32": {"windows"}}
FOREIGN = set().union(*KINDS.values()) - KINDS[sys.platform]
"""A test that has one of these as its folder or its mark is for another system."""
collect_ignore = [f"unit/{kind}" for kind in FOREIGN] + ["e2e" if "linux" in FOREIGN else "systems"]


def pytest_collection_modifyitems(config, items):
    foreign = {item for item in items if any(map(item.get_closest_marker, FOREIGN))}
    items[:] = [item for item in items if item not in foreign]
    config.hook.pytest_deselected(items=list(foreign))


def pytest_addoption(parser):
    about = "run the tests of real coding agents, with Claude Code and opencode as well"
    parser.addoption("--all-agents", action="store_true", help=about)


def pytest_configure(config):
    if config.getoption("all_agents") and config.args_source is not config.ArgsSource.ARGS:
        config.args = [str(path) for path in config.rootpath.glob("tests/e2e/test_agents*.py")]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Empty XDG folders and no settings, for code that runs in the test's own process."""
    for name in [name for name in os.environ if name.startswith("YAZSES_")]:
        monkeypatch.delenv(name)
    for name in ("CONFIG_HOME", "STATE_HOME", "DATA_HOME", "RUNTIME_DIR"):
        monkeypatch.setenv(f"XDG_{name}", str(tmp_path / name.lower()))
    (config := tmp_path / "config_home/yazses").mkdir(parents=True)
    return config
