"""Compare our Parakeet with the makers' own, in Transformers, on real clips.

This needs `torch`, `transformers` and `librosa`, which nothing else here does, and 2.5 GB of the
original weights. Give it the folder with the sets of recordings.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForTDT, AutoProcessor

from tests.bench.dictating import heading, row
from tests.rig import recordings, speech
from yazses.models.catalogue import BEST, CATALOGUE
from yazses.recognition.engine import Cancel
from yazses.recognition.parakeet.lexicon import Lexicon
from yazses.recognition.parakeet.network import Network
from yazses.recognition.parakeet.reading import Reader
from yazses.recognition.parakeet.spectrogram import spectrogram

EVERY = 5


def cosines(ours, theirs):
    norms = np.linalg.norm(ours, axis=1) * np.linalg.norm(theirs, axis=1)
    return (ours * theirs).sum(axis=1) / norms


@torch.inference_mode()
def main(folder):
    source, converted = CATALOGUE[BEST], speech.model_folder(BEST)
    processor = AutoProcessor.from_pretrained(source.repository, revision=source.revision)
    model = AutoModelForTDT.from_pretrained(source.repository, revision=source.revision).eval()
    lexicon = Lexicon(converted)
    reader = Reader(Network(converted, 1), lexicon.mask("auto"))
    clips, gaps, likeness, texts = recordings.load(folder / "english")[::EVERY], [], [], []
    for clip in clips:
        inputs = processor(clip.audio, sampling_rate=recordings.RATE, return_tensors="pt")
        mel, reading = spectrogram(clip.audio), reader.whole(clip.audio, Cancel())
        gaps.append(abs(mel - inputs["input_features"][0, : len(mel)].numpy()).max())
        encoded = model.encoder_projector(model.encoder(**inputs).last_hidden_state)[0].numpy()
        likeness.extend(cosines(reading.search.frames, encoded[: len(reading.search.frames)]))
        tokens = model.generate(**inputs, return_dict_in_generate=True).sequences
        [theirs] = processor.batch_decode(tokens, skip_special_tokens=True)
        texts.append((lexicon.decode(token.id for token in reading.tokens).strip(), theirs))
    heading(f"On {len(clips)} clips", "Result")
    row("Largest difference in the spectrogram", f"{max(gaps):.4f}")
    row(
        "Cosine of the encoder's frames: mean, least",
        f"{np.mean(likeness):.4f}, {min(likeness):.2f}",
    )
    row("Clips with the same text", sum(ours == theirs for ours, theirs in texts))
    for name, each in zip(("ours", "theirs"), zip(*texts, strict=True), strict=True):
        row(f"Word error, {name}", f"{recordings.word_error(clips, each):.1f}%")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
