"""The storyboard and the rejects, as cards with a picture each."""

from collections import defaultdict
from xml.etree.ElementTree import Element

from vsum_core.edit import Clip, Edit, Rejected
from vsum_core.export.markup import Child, node
from vsum_core.export.report.labels import Labels, clock, counted
from vsum_core.export.report.thumbnails import Pictures, Shot

_REASONS: dict[str, str] = {
    "retake": "Retakes",
    "false start": "False starts",
    "duplicate": "Duplicates",
    "slate": "Clapperboards",
    "bars": "Colour bars",
    "flat": "Blank pictures",
    "short": "Too short",
    "excluded": "Ruled out by the editor",
    "over budget": "Left out for length",
}
_MAX_UNFOLDED = 48
_MAX_ROOMY = 200


def storyboard(edit: Edit, labels: Labels, pictures: Pictures) -> Child:
    cards = []
    for number, clip in enumerate(edit.clips, 1):
        badge = f"{number} · {clock(float(clip.start / edit.fps))}{' · locked' if clip.locked else ''}"
        cards.append(_card(clip, clip.source_end(edit.fps), badge, labels, pictures))
        cards[-1].set("id", f"clip-{number}")
    return [node("div", cards, class_="cards dense" if len(cards) > _MAX_ROOMY else "cards")]


def rejects(edit: Edit, labels: Labels, pictures: Pictures) -> Child:
    places = {source: place for place, source in enumerate(edit.story_order)}
    kept: dict[int | None, list[Clip]] = defaultdict(list)
    for clip in edit.clips:
        kept[clip.group].append(clip)

    def row(group: int | None, shots: list[Rejected]) -> Element:
        cards = {
            (shot.source, shot.source_start): _card(shot, shot.source_end, shot.reason, labels, pictures)
            for shot in shots
        }
        if group is None:
            return node("div", cards.values(), class_="cards")
        for take in _joined(kept[group]):
            card = _card(take[0], take[-1].source_end(edit.fps), "kept", labels, pictures)
            card.set("class", "card kept")
            cards[take[0].source, take[0].source_start] = card
        as_shot = sorted(cards, key=lambda key: (places.get(key[0], key[0]), key[1]))
        return node("div", (cards[key] for key in as_shot), class_="cards takes")

    folds = []
    for reason, title in _REASONS.items():
        if shots := [shot for shot in edit.rejected if shot.reason == reason]:
            groups: dict[int | None, list[Rejected]] = defaultdict(list)
            for shot in shots:
                groups[shot.group].append(shot)
            seconds = sum(shot.source_end - shot.source_start for shot in shots)
            summary = node(
                "summary", title, node("small", f"{counted(len(shots), 'shot')}, {clock(seconds)}")
            )
            rows = (row(*group) for group in groups.items())
            folds.append(node("details", summary, rows, open="" if len(shots) <= _MAX_UNFOLDED else None))
    return folds


def _joined(clips: list[Clip]) -> list[list[Clip]]:
    """A kept take may have been cut into several clips."""
    by_file: dict[str, list[Clip]] = defaultdict(list)
    for clip in sorted(clips, key=lambda clip: clip.source_start):
        by_file[clip.path].append(clip)
    return list(by_file.values())


def _card(shot: Shot, source_end: float, badge: str, labels: Labels, pictures: Pictures) -> Element:
    name, picture = labels.name(shot.path), pictures.get(shot)
    return node(
        "figure",
        node(
            "div",
            node("img", src=picture, alt="", loading="lazy") if picture else node("i", "No picture"),
            node("span", badge),
            node("span", f"{source_end - shot.source_start:.1f} s"),
            class_="still",
        ),
        node(
            "figcaption",
            node("b", name, title=name),
            node("small", f"{clock(shot.source_start)} – {clock(source_end)}"),
            node("p", shot.why) if shot.why else None,
        ),
        class_="card",
        style=labels.tint(shot.path),
    )
