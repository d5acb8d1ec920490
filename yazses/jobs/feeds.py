"""Divide a file into feeds: the tracks, or channels of a track, that are transcribed apart."""

from collections.abc import Generator, Iterator
from typing import BinaryIO

from msgspec import Struct

from yazses.audio import leaks
from yazses.audio.channels import Survey
from yazses.audio.leaks import Leak
from yazses.audio.media import Media
from yazses.audio.samples import RATE, Samples
from yazses.jobs.tasks import Recipe

MOST_FEEDS = 32
"""A track whose channels would make more is mixed. No track is ever left out."""
SURVEY_S = 60
"""Channels that have shared a sound for this long are mixed without a look at the rest."""


class Feed(Struct, frozen=True):
    media: Media
    channel: int | None = None
    """Without one, the feed is the mix of the track's channels."""
    leaking_in: tuple[Leak, ...] = ()

    def blocks(self) -> Iterator[Samples]:
        if self.channel is None or not self.leaking_in:
            return self.media.blocks(self.channel)
        own = leaks.without(self.leaking_in, self.channel, self.media.channel_blocks())
        return self.media.prepared(own)


def find(file: BinaryIO, recipe: Recipe) -> Generator[None, None, list[Feed]]:
    """Return the feeds. This yields between short steps, so that other work can come first."""
    if not recipe.track:
        return [Feed(Media(file))]
    feeds: list[Feed] = []
    for track in range(Media(file).tracks) if recipe.track == "all" else [recipe.track - 1]:
        media = Media(file, track)
        media.refuse_if_too_long()
        has_room = 1 < media.channels <= MOST_FEEDS - len(feeds)
        channels = (yield from _separate_channels(media)) if has_room else []
        feeds += channels or [Feed(media)]
        yield
    return feeds


def _separate_channels(media: Media) -> Generator[None, None, list[Feed]]:
    """Return the channels if each has a sound of its own, as the two sides of a call do."""
    survey, samples = Survey(media.channels), 0
    for block in media.channel_blocks():
        survey.add(block)
        if (samples := samples + block.shape[1]) > SURVEY_S * RATE and survey.share_a_sound:
            break
        yield
    if survey.share_a_sound or len(survey.sounding) < 2:
        return []
    found = leaks.find(survey.powers)
    return [Feed(media, at, tuple(it for it in found if it.into == at)) for at in survey.sounding]
