"""Turns raw footage into an edit. Each name is imported on first use, so that importing this is instant."""

from importlib import import_module
from typing import Any

_HOMES = {
    "edit": ("Clip", "Edit", "Music", "Rejected", "Skipped", "Source"),
    "errors": ("VsumError",),
    "settings": ("Grid", "Settings", "Span"),
    "summary.music_cut": ("summarize_to_music",),
    "summary.highlight_reel": ("highlights",),
    "summary.swapping": ("swap",),
    "rushes.clean_up": ("clean_rushes",),
    "rushes.review": ("restore", "step_take"),
    "retuning": ("retune",),
    "nudge": ("move_cut", "slip", "snap_to_beats"),
    "queries": ("analyze", "find_beats", "find_shots", "interest_curve", "interest_curves"),
}
_MODULE_OF = {name: module for module, names in _HOMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
