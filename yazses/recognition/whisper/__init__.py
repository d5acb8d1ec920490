"""The Whisper recogniser: decoding policy, and two engines that run the same weights."""
