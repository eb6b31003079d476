"""A page that shows an edit and the reasons for it: one file, with no scripts and no links to the outside."""

from importlib.resources import files
from statistics import fmean
from xml.etree.ElementTree import Element, tostring

from vsum_core.edit import Edit
from vsum_core.export.markup import Child, node
from vsum_core.export.output import Output
from vsum_core.export.report.cards import rejects, storyboard
from vsum_core.export.report.interest_chart import interest
from vsum_core.export.report.labels import Labels, clock, counted
from vsum_core.export.report.song_chart import song_and_cuts
from vsum_core.export.report.thumbnails import thumbnails

_JOBS = {"music": "Cut to music", "highlights": "Highlights", "rushes": "Cleaned-up rushes"}
_NOTHING_FROM_OUTSIDE = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write(output: Output) -> None:
    edit = output.edit
    labels, pictures = Labels(edit), thumbnails(output)
    parts: dict[str, Child] = {
        "Notices": _notices(edit, labels),
        "Song and cuts" if edit.music else "Cuts": song_and_cuts(edit, labels),
        "Storyboard": storyboard(edit, labels, pictures),
        "Rejected": rejects(edit, labels, pictures),
        "Interest": interest(output, labels),
    }
    shown = {title: body for title, body in parts.items() if body}
    header = node(
        "header",
        node("p", _JOBS[edit.job], class_="job"),
        node("h1", output.title),
        _figures(edit),
        node("nav", (node("a", title, href=f"#{_anchor(title)}") for title in shown)),
    )
    sections = (node("section", node("h2", title), body, id=_anchor(title)) for title, body in shown.items())
    page = node("html", _head(output.title), node("body", header, node("main", sections)), lang="en")
    output.write_text(f"<!DOCTYPE html>\n{tostring(page, encoding='unicode', method='html')}\n")


def _head(title: str) -> Element:
    style = node("style")
    style.text = files(__name__).joinpath("report.css").read_text(encoding="utf-8")
    return node(
        "head",
        node("meta", charset="utf-8"),
        node("meta", http_equiv="Content-Security-Policy", content=_NOTHING_FROM_OUTSIDE),
        node("meta", name="viewport", content="width=device-width, initial-scale=1"),
        node("title", f"{title} · vsum"),
        style,
    )


def _figures(edit: Edit) -> Element:
    figures = {
        "Length": clock(edit.duration),
        "Clips": f"{len(edit.clips):,}",
        "Average clip": f"{fmean(clip.frames for clip in edit.clips) / edit.fps:.1f} s",
        "From": counted(len({clip.path for clip in edit.clips}), "file"),
        "Frame rate": f"{float(edit.fps):.5g}",
        "Rejected": f"{len(edit.rejected):,}" if edit.rejected else None,
    }
    return node("dl", (node("div", node("dt", k), node("dd", v)) for k, v in figures.items() if v))


def _notices(edit: Edit, labels: Labels) -> Child:
    items = [node("li", labels.shortened(notice)) for notice in edit.notices]
    for file in edit.skipped:
        cause = labels.shortened(file.error.removeprefix(f"{file.path}: "))
        items.append(node("li", node("b", f"Skipped {labels.name(file.path)}: "), cause, class_="skipped"))
    return [node("ul", items, class_="notices")] if items else []


def _anchor(title: str) -> str:
    return title.lower().replace(" ", "-")
