"""Run a graph on the CPU. A run can be stopped between any two operations."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import onnxruntime

from yazses.recognition.engine import Cancel, Cancelled
from yazses.recognition.onnx.graph import Graph, Tensor


class Runnable:
    def __init__(self, graph: Graph, threads: int, folder: Path = Path()) -> None:
        """`folder` has the files that the graph names."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        options.enable_cpu_mem_arena = False  # It would keep the longest phrase's memory for ever.
        options.enable_mem_pattern = False
        configure = options.add_session_config_entry
        configure("session.force_spinning_stop", "1")
        configure("session.model_external_initializers_file_folder_path", str(folder.resolve()))
        self._session = onnxruntime.InferenceSession(
            graph.serialize(), options, providers=["CPUExecutionProvider"]
        )
        self._session.disable_fallback()
        self._session._model_bytes = None  # It holds the weights, and only a fall-back uses it.
        self.outputs: list[str] = [each.name for each in self._session.get_outputs()]

    def run(
        self, inputs: Mapping[str, Tensor], outputs: Sequence[str], cancel: Cancel
    ) -> list[Tensor]:
        options = onnxruntime.RunOptions()
        options.log_severity_level = 4  # A cancelled run is no error.
        cancel.on_set = lambda: setattr(options, "terminate", True)
        if cancel.is_set:
            raise Cancelled
        try:
            return list(self._session.run(outputs, inputs, options))
        except Exception:  # ONNX Runtime's errors share no narrower base.
            if cancel.is_set:
                raise Cancelled from None
            raise
