"""Each action is one operator and one undo step, from the panel or from a script."""

from . import base, beats, clip, files, jobs, tuning

CLASSES = tuple(cls for module in (base, jobs, tuning, clip, beats, files) for cls in module.CLASSES)
