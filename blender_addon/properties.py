"""The settings as Blender properties, shared by the operators and the panel, and what a scene keeps."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import PropertyGroup

from vsum_core.edit import Edit, Job
from vsum_core.settings import HIGHLIGHT_WEIGHTS, MUSIC_WEIGHTS, Reward

T = TypeVar("T", bound=type)

_REWARDS: dict[Reward, tuple[str, str]] = {
    "interest": ("Interest", "Favour the moments that people would choose"),
    "storyline": ("Storyline", "Spread the clips over all of the footage"),
    "dynamics": ("Dynamics", "Put lively pictures on loud music"),
    "length": ("Clip Length", "Keep each clip near the length that the pace asks for"),
    "motion_boundary": ("Calm Cuts", "Cut where little is moving"),
    "beat_cut": ("Strong Beats", "Cut on bars and sections before other beats"),
}
WEIGHTS = tuple(f"weight_{reward}" for reward in _REWARDS)

_FOR_ALL = ("duration", "order", "thorough")
_FOR_CUTS = (*_FOR_ALL, "preset", "pace", "variation", *WEIGHTS)
SETTINGS_OF: dict[Job, tuple[str, ...]] = {
    "music": (*_FOR_CUTS, "camera_sound", "strongest_start", "tempo", "tempo_factor", "bar_shift"),
    "highlights": _FOR_CUTS,
    "rushes": (*_FOR_ALL, "keep_take"),
}


def with_properties(**properties: Any) -> Callable[[T], T]:
    """Blender reads a class's properties from its annotations."""

    def annotate(cls: T) -> T:
        cls.__annotations__ = {**cls.__annotations__, **properties}
        return cls

    return annotate


def choice(name: str, *items: tuple[str, str, str], **options: Any) -> Any:
    return EnumProperty(name=name, items=items, **options)


def setting_properties(
    job: Job | None = None, *, options: frozenset[str] = frozenset({"SKIP_SAVE"})
) -> dict[str, Any]:
    """The settings of one job, or of all."""
    flags, weights = {"options": set(options)}, _default_weights(job)
    properties = {
        "duration": StringProperty(
            name="Length",
            description="A time such as 45s or 1:30, or a share of the footage such as 15%. "
            "Left empty: the whole song, 15% for highlights, and all that is useful of rushes",
            **flags,
        ),
        "preset": choice(
            "Style",
            ("calm", "Calm", "Long clips"),
            ("balanced", "Balanced", "Clips of middling length"),
            ("energetic", "Energetic", "Quick cuts"),
            default="balanced",
            **flags,
        ),
        "pace": FloatProperty(
            name="Pace", description="On top of the style: 2 cuts twice as often, and 0.5 half as often",
            default=1, min=0.1, max=8, soft_min=0.25, soft_max=4, step=10, **flags,
        ),
        "order": choice(
            "Order",
            ("shooting", "As Shot", "By the time of shooting, where the files give one"),
            ("timeline", "As on the Timeline", "In the order of the strips"),
            ("free", "Free", "In whatever order cuts best"),
            **flags,
        ),
        "variation": IntProperty(
            name="Version", description="Each number gives another edit", min=0, max=1_000_000, **flags
        ),
        "camera_sound": BoolProperty(
            name="Camera Sound", description="Keep the clips' sound, and duck the music under speech", **flags
        ),
        "strongest_start": BoolProperty(
            name="Best Part of Song", description="For a short edit, use the song's strongest part", **flags
        ),
        "tempo": FloatProperty(
            name="Tempo", description="Beats a minute, from 30. At 0, vsum listens for it", min=0, max=300,
            precision=1, step=100, **flags,
        ),
        "tempo_factor": choice(
            "Beats",
            ("0.5", "Half", "Half as many beats as were heard"),
            ("1", "As Heard", "The beats as they were heard"),
            ("2", "Double", "Twice as many beats as were heard"),
            default="1",
            **flags,
        ),
        "bar_shift": IntProperty(
            name="Shift Bars", description="Start each bar so many beats later", min=-16, max=16, **flags
        ),
        "keep_take": choice(
            "Keep Take",
            ("last", "Last", "The last complete take"),
            ("first", "First", "The first complete take"),
            ("steadiest", "Steadiest", "The take with the least shake"),
            **flags,
        ),
        "thorough": BoolProperty(
            name="Look at Every Frame", description="Much slower, and surer of very short shots", **flags
        ),
    }  # fmt: skip
    for reward, (name, description) in _REWARDS.items():
        properties[f"weight_{reward}"] = FloatProperty(
            name=name, description=description, default=weights[reward], min=0, max=100, soft_max=10, **flags
        )
    return {name: properties[name] for name in (SETTINGS_OF[job] if job else properties)}


def new_scene_property(**options: Any) -> Any:
    description = "Put the result in a scene of its own, and leave this one as it is"
    return BoolProperty(name="New Scene", description=description, **options)


def read_settings(
    holder: Any, names: Iterable[str], job: Job, weights: dict[Reward, float]
) -> dict[str, Any]:
    """Properties as the engine's settings. Any weights among them are laid over `weights`."""
    values = {name: getattr(holder, name) for name in names}
    values = {name: round(value, 4) if isinstance(value, float) else value for name, value in values.items()}
    chosen = weights | {r: values.pop(f"weight_{r}") for r in _REWARDS if f"weight_{r}" in values}
    converters: dict[str, Callable[[Any], object]] = {
        "duration": lambda text: text.strip() or None,
        "tempo": lambda tempo: tempo or None,
        "tempo_factor": float,
    }
    settings = {
        name: converters[name](value) if name in converters else value for name, value in values.items()
    }
    return settings | {"weights": {r: w for r, w in chosen.items() if w != _default_weights(job)[r]}}


def show_settings(holder: Any, edit: Edit) -> None:
    settings, weights = edit.settings, _default_weights(edit.job) | edit.settings.weights
    shown = {
        "duration": settings.duration or "",
        "tempo": settings.tempo or 0.0,
        "tempo_factor": f"{settings.tempo_factor:g}",
        **{f"weight_{reward}": weight for reward, weight in weights.items()},
    }
    for name in SETTINGS_OF[edit.job]:
        setattr(holder, name, shown[name] if name in shown else getattr(settings, name))


def _default_weights(job: Job | None) -> dict[Reward, float]:
    return HIGHLIGHT_WEIGHTS if job == "highlights" else MUSIC_WEIGHTS


@with_properties(**setting_properties(options=frozenset()), new_scene=new_scene_property(options=set()))
class VsumSettings(PropertyGroup):
    pass


@with_properties(
    record=StringProperty(),
    job=StringProperty(),
    summary=StringProperty(),
    notices=StringProperty(),
    hidden=BoolProperty(),
    has_originals=BoolProperty(),
    settings=PointerProperty(type=VsumSettings),
)
class VsumEditEntry(PropertyGroup):
    """One edit in a scene. Its name is its id."""


@with_properties(
    include=BoolProperty(),
    file=StringProperty(),
    size=StringProperty(),
    start=FloatProperty(),
    end=FloatProperty(),
)
class VsumRule(PropertyGroup):
    """Must include, or never use. It knows its file by name and size, which stay when the file moves."""


@with_properties(
    options=PointerProperty(type=VsumSettings),
    edits=CollectionProperty(type=VsumEditEntry),
    rules=CollectionProperty(type=VsumRule),
    marked_edit=StringProperty(description="The edit whose beats the markers show"),
)
class VsumScene(PropertyGroup):
    pass


CLASSES = (VsumSettings, VsumEditEntry, VsumRule, VsumScene)
