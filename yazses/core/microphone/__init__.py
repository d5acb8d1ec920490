"""The one owner of the microphone: a pure state machine (`machine`) and its `terms`."""
