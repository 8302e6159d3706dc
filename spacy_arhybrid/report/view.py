"""The document view: a text with its chains in color, and each link's confidence and reason.

It is finished HTML, with its colors inline, so it still shows where a notebook drops scripts and
style sheets. `static/view.js` adds arrows and selection, and never counts characters.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from markupsafe import Markup

from ..corpora import LinkRow, Offsets
from ..templating import shorten_text
from .assets import TEMPLATES
from .markup import Mark, render_marks

# Translucent, so that they suit a light and a dark background alike.
_COLORS = [
    f"rgba({rgb},.3)"
    for rgb in (
        "56,140,255",
        "255,150,20",
        "30,190,100",
        "180,95,255",
        "255,90,165",
        "0,200,215",
        "225,205,0",
        "170,110,70",
        "135,205,30",
        "95,95,225",
    )
]
_UNDERLINE_STYLES = {
    "unresolved": "underline dashed #e08600",
    "non_referential": "underline dotted #8a8f98",
    "error": "underline wavy #e5484d",
}
_MAX_LEGEND_CHAINS = 10


class Flag(NamedTuple):
    """Why a pronoun is underlined: a key of `_UNDERLINE_STYLES`, and the words for it."""

    kind: str
    reason: str


@dataclass
class View:
    """The content of a document view, in character offsets."""

    text: str
    chains: Sequence[Sequence[Offsets]]
    links: Iterable[LinkRow] = ()
    flags: Mapping[Offsets, Flag] = field(default_factory=dict)
    # The mention that names each chain. By default it is the first.
    main_mentions: Sequence[Offsets] = ()

    def render(self, reference: View | None = None) -> Markup:
        """Return HTML. A chain takes the number and color of its counterpart in `reference`."""
        numbers = self._assign_numbers(reference)
        numbers_by_mention = self._map_mentions(numbers)
        links: dict[Offsets, list[LinkRow]] = {}
        for link in sorted(self.links, key=attrgetter("antecedent")):
            links.setdefault(link.anaphor, []).append(link)
        antecedents = {link.antecedent for rows in links.values() for link in rows}
        marks = [
            self._build_mark(mention, numbers_by_mention.get(mention), links.get(mention, []))
            for mention in sorted({*numbers_by_mention, *links, *antecedents, *self.flags})
        ]
        main_mentions = self.main_mentions or [chain[0] for chain in self.chains]
        legend = [
            (number, _get_color(number), self._get_label(main_mentions[i]), len(self.chains[i]))
            for i, number in numbers.items()
            if number
        ]
        flag_counts = Counter(flag.kind for flag in self.flags.values())
        return Markup(
            TEMPLATES.render(
                "view.html",
                text=render_marks(self.text, marks),
                chains=len(legend),
                links=len(links),
                splits=sum(len(rows) > 1 for rows in links.values()),
                legend=legend[:_MAX_LEGEND_CHAINS],
                flags=[
                    (kind, flag_counts[kind], _UNDERLINE_STYLES[kind])
                    for kind in _UNDERLINE_STYLES
                    if flag_counts[kind]
                ],
            )
        )

    def _assign_numbers(self, reference: View | None = None) -> dict[int, int]:
        """Return each chain's number by its position, longest chain first; 0 for a lone mention."""
        known_numbers = reference._map_mentions(reference._assign_numbers()) if reference else {}
        last = max(known_numbers.values(), default=0)
        numbers, used_numbers = {}, {0}
        for i, chain in sorted(enumerate(self.chains), key=lambda item: -len(item[1])):
            candidates = (known_numbers.get(mention, 0) for mention in chain)
            overlaps = Counter(n for n in candidates if n not in used_numbers)
            if len(chain) == 1:
                numbers[i] = 0
            elif overlaps:
                numbers[i] = overlaps.most_common(1)[0][0]
            else:
                numbers[i] = last = last + 1
            used_numbers.add(numbers[i])
        return numbers

    def _map_mentions(self, numbers: dict[int, int]) -> dict[Offsets, int]:
        return {m: numbers[index] for index, chain in enumerate(self.chains) for m in chain}

    def _build_mark(self, mention: Offsets, number: int | None, links: list[LinkRow]) -> Mark:
        """`links` has several rows for the anaphor of a split antecedent."""
        attributes = {"class": "arh-mention", "data-at": _format_offsets(mention)}
        styles, lines = [], []
        if number:
            attributes["data-chain"] = str(number)
            styles.append(f"background-color:{_get_color(number)}")
        if links:
            link, antecedents = links[0], [row.antecedent for row in links]
            attributes["data-to"] = " ".join(map(_format_offsets, antecedents))
            labels = " + ".join(map(self._get_label, antecedents))
            lines.append(f"{self._get_label(mention)} → {labels}")
            if link.confidence is not None:
                lines.append(f"Confidence {link.confidence:.0%}")
            lines.append(link.explanation)
        if flag := self.flags.get(mention):
            attributes["data-flag"] = flag.kind
            styles.append(f"text-decoration:{_UNDERLINE_STYLES[flag.kind]}")
            lines = [*(lines or [self._get_label(mention)]), flag.reason]
        if styles:
            attributes["style"] = ";".join(styles)
        if lines:
            attributes["title"] = "\n".join(filter(None, lines))
        label = "?" if flag and flag.kind == "unresolved" else "+" * (len(links) > 1)
        return Mark(*mention, attributes, f"{number or ''}{label}")

    def _get_label(self, mention: Offsets) -> str:
        return shorten_text(self.text[mention[0] : mention[1]])


def _get_color(number: int) -> str:
    return _COLORS[(number - 1) % len(_COLORS)]


def _format_offsets(mention: Offsets) -> str:
    return f"{mention[0]}-{mention[1]}"
