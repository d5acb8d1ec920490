"""Transcribe files in a child process, as jobs that survive a restart."""
