"""Model-written sentences, which between them hold every letter, digit and mark of ASCII."""

LONG = (
    "Read through the parser once more, explain why an empty file makes it fail, add a test that "
    "shows the fault, and then change as few lines as you can, so that the review stays short and "
    "neat."
)

SEEN_TO_MISFIRE = (
    "Stop.",
    "Why?",
    "No, do not run that.",
    "Great! echo hello",
    "Is it ready? Then go.",
    LONG,
)
"""Typed as keys, each of these answers a prompt, loses a part, or keeps Enter from submitting."""

SENTENCES = (
    *SEEN_TO_MISFIRE,
    "y",
    "1",
    "2 files changed, and 3 did not.",
    "Yes, always allow it.",
    "Please don't.",
    "A quick fix would jam the lazy verb box.",
    "Count 4, 5, 6, 7, 8, 9 and 0.",
    'Call it "draft" for now.',
    "Issue #12 costs $40, or 15% more.",
    "Keep R&D (the old team) in the list.",
    "Work out 6 * 7 + 1 - 2 = 41.",
    "Look in docs/setup: it says why; then wait.",
    "Make sure that low < mid and high > mid.",
    "Write to ada@example.org today.",
    "Use items[0] and {name} here.",
    "Windows writes C:\\Temp instead.",
    "Match ^start_of_line only.",
    "Explain what `sort | uniq` does.",
    "It takes ~10 minutes.",
    "Export JSON, XML and HTML.",
    "Fix the Zsh Keymap Before Friday.",
    "Use UTF-8 in Vim, OK?",
    "Quit? Never!",
    "Déjà vu: the café is naïve.",
)
