"""Only Linux has a common way to pause media players, so here `audio.pause_music` does nothing."""


def pause() -> list[str]:
    return []


def resume(names: list[str]) -> None:
    pass
