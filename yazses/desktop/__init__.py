"""The devices and services of a desktop. Back ends hold no policy."""
