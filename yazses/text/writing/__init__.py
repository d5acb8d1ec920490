"""Turn heard words into what a careful typist would write. `stages.py` has the order."""
