"""The `yazses` command. An agent runs a hook twice in every turn, so that loads no other verb."""

import os
import sys


def main() -> int:
    match sys.argv[1:]:
        case ["hook", "claude" | "codex" | "gemini" | "opencode" as host]:
            from yazses.hosts.hook import run

            os._exit(run(host))  # The agent need not wait for Python to tidy up.
    from yazses.cli.main import main

    return main()


if __name__ == "__main__":
    raise SystemExit(main())
