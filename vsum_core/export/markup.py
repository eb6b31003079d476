"""Building XML and HTML as trees, so that a user's text can only ever be text."""

from collections.abc import Iterable
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

Child = Element | str | None | Iterable["Child"]


def node(tag: str, /, *children: Child, **attributes: object) -> Element:
    """An element. None is left out, and a trailing underscore lets `class_` and `in_` be names."""
    element = Element(tag, {_name(key): str(value) for key, value in attributes.items() if value is not None})
    _append(element, children)
    return element


def leaves(**texts: object) -> list[Element]:
    return [node(_name(tag), str(text)) for tag, text in texts.items()]


def xml_document(root: Element) -> str:
    ElementTree.indent(root)
    body = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE {root.tag}>\n{body}\n'


def _append(parent: Element, child: Child) -> None:
    if isinstance(child, Element):
        parent.append(child)
    elif isinstance(child, str) and len(parent):
        parent[-1].tail = (parent[-1].tail or "") + child
    elif isinstance(child, str):
        parent.text = (parent.text or "") + child
    elif child is not None:
        for each in child:
            _append(parent, each)


def _name(keyword: str) -> str:
    return keyword.rstrip("_").replace("_", "-")
