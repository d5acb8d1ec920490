"""These systems do not let a program in the background move the focus, so no window is offered."""


def windows_of(pid: int) -> tuple[int, list[int]]:
    return 0, []


def activate(window: int) -> None:
    pass
