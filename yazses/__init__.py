"""Offline hold-to-talk dictation. Only `yazses.client` is offered to other programs."""

import os

# ONNX Runtime reports to Microsoft unless this is set before it is imported, by whichever module.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__version__ = "0.1.0"
