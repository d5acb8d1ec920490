"""The `yazses` command. An agent runs a hook twice in every turn, so that loads no other verb."""

import sys


def main() -> int:
    match sys.argv[1:]:
        case ["hook", "claude" | "codex" | "gemini" | "opencode" as host]:
            from yazses.hosts.hook import run

            return run(host)
    from yazses.cli.main import main

    return main()


if __name__ == "__main__":
    raise SystemExit(main())
