"""The hotkey and a keyboard through the kernel's input devices, below any desktop."""
