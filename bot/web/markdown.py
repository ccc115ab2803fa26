"""The bot's comment as HTML. Only the tags that the bot itself writes count; any other markup shows as text."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape

import nh3
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from bot.comment.marker import MARKER

# <details open><summary>The crash</summary>
OWN_TAG = re.compile(r"(<details open>|</?(?:details|summary|sub)>)")
TAGS = {"p", "br", "hr", "a", "strong", "em", "s", "sub", "code", "pre", "blockquote", "ul", "ol", "li", "details"}
TAGS |= {"summary", "table", "thead", "tbody", "tr", "th", "td", "h1", "h2", "h3", "h4", "h5", "h6"}
ATTRIBUTES = {"a": {"href"}, "details": {"open"}, "ol": {"start"}}


def raw_html(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    parts = OWN_TAG.split(tokens[index].content)
    return "".join(part if place % 2 else escape(part) for place, part in enumerate(parts))


@cache
def parser() -> MarkdownIt:
    """Line breaks count, as in GitHub's comments. An image becomes a link, since a page loads nothing from outside."""
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("image")
    markdown.add_render_rule("html_inline", raw_html)
    markdown.add_render_rule("html_block", raw_html)
    return markdown


def comment_html(comment: str) -> Markup:
    html = parser().render(MARKER.sub("", comment))
    return Markup(nh3.clean(html, TAGS, attributes=ATTRIBUTES, url_schemes={"http", "https"}, url_relative="deny"))
