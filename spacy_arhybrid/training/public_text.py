"""Selects passages with many pronouns from public text, for distillation."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from pathlib import Path

import srsly
import typer

from ..pronouns import THIRD_PERSON

# One window of the encoder holds about this much, so no word is encoded twice.
_PASSAGE_WORDS = 180
_MIN_WORD_COUNT = 60
# "it" and "they" are the hard classes, and the labeled corpora have few of them.
_PRONOUN_WEIGHTS = {
    form: 1.0 if person in ("it", "they") else 0.4
    for person, forms in THIRD_PERSON.items()
    for form in forms
}
_SPEAKER = re.compile(r"^[^:\n]{1,30}: ", re.MULTILINE)


def select_passages(nltk_corpora: Path, manuals: Path, output: Path) -> None:
    """Write passages to OUTPUT (JSON Lines), from NLTK_CORPORA and the HTML files in MANUALS."""
    for directory in (nltk_corpora / "brown", manuals):
        if not directory.is_dir():
            raise typer.BadParameter(f"{directory} is not a directory. See docs/training.md.")

    def read_texts(pattern: str) -> Iterator[str]:
        return (path.read_text("latin-1") for path in sorted(nltk_corpora.glob(pattern)))

    dialogues = _split_stories(
        [*read_texts("switchboard/transcript"), *read_texts("webtext/overheard.txt")]
    )
    sources = {
        "manual": (_read_manuals(manuals), 5000),
        "news": (_split_stories(read_texts("abc/[rs]*.txt")), 3400),
        "brown": ((_remove_tags(text, "/") for text in read_texts("brown/c[a-r][0-9]*")), 5000),
        "masc": ((_remove_tags(text, "_") for text in read_texts("masc_tagged/*/*.txt")), 2000),
        "dialogue": ((_SPEAKER.sub("", text) for text in dialogues), 1200),
        "address": (read_texts("state_union/19*.txt"), 1000),
    }
    chosen = []
    for name, (documents, quota) in sources.items():
        passages = dict.fromkeys(part for text in documents for part in _split_passages(text))
        for rank, text in enumerate(sorted(passages, key=_score_passage, reverse=True)[:quota]):
            chosen.append((rank / quota, {"id": f"{name}-{rank}", "text": text}))
    # In this order, every prefix of the file has the same proportions of the sources.
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_jsonl(output, (record for _, record in sorted(chosen, key=lambda item: item[0])))


def _score_passage(passage: str) -> float:
    words = re.findall(r"[a-z]+", passage.lower())
    return sum(_PRONOUN_WEIGHTS.get(word, 0) for word in words) / (len(words) + _MIN_WORD_COUNT)


def _split_passages(text: str) -> Iterator[str]:
    """Yield runs of whole paragraphs from `text`, which has one paragraph a line."""
    paragraphs: list[str] = []
    word_count = 0
    for line in [*text.splitlines(), "end " * _PASSAGE_WORDS]:
        length = len(line.split())
        if word_count + length > _PASSAGE_WORDS:
            if _MIN_WORD_COUNT <= word_count <= 2 * _PASSAGE_WORDS:
                yield "\n\n".join(paragraphs)
            paragraphs, word_count = [], 0
        if length:
            paragraphs.append(" ".join(line.split()))
            word_count += length


def _split_stories(texts: Iterable[str]) -> Iterator[str]:
    return (story for text in texts for story in re.split(r"\n\s*\n", text))


def _remove_tags(text: str, separator: str) -> str:
    """Return the plain text of a tagged corpus, in which blank lines separate paragraphs."""
    paragraphs = []
    for block in re.split(r"\n\s*\n\n" if separator == "/" else r"\n\s*\n", text):
        line = " ".join(token.rpartition(separator)[0] for token in block.split())
        line = re.sub(r"([;?!]) \1", r"\1", line).replace("`` ", '"').replace(" ''", '"')
        line = re.sub(r" (?=[,.;:?!)%]|n't\b|'(?:s|re|ve|ll|d|m)\b)|(?<=[($]) ", "", line)
        paragraphs.append(line)
    joined = "\n".join(paragraphs)
    # The other corpus marks sentences, not paragraphs, so four of them make one.
    return joined if separator == "/" else re.sub(r"(.+)\n(.+)\n(.+)\n(.+)", r"\1 \2 \3 \4", joined)


class _ParagraphParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self._open_tag = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("p", "h1", "h2", "h3") or ("class", "para") in attrs:
            self.paragraphs.append("")
            self._open_tag = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._open_tag:
            self._open_tag = ""

    def handle_data(self, data: str) -> None:
        if self._open_tag:
            self.paragraphs[-1] += data


def _read_manuals(directory: Path) -> Iterator[str]:
    for path in sorted(directory.rglob("*.html")):
        # Translations are in directories that are named for their locale.
        is_translation = re.search(r"/(?!en-US)[a-z]{2}-[A-Z]{2}/", path.as_posix())
        if path.is_file() and not is_translation:
            page = _ParagraphParser()
            page.feed(path.read_text("utf-8", errors="replace"))
            yield "\n".join(" ".join(text.replace("¶", "").split()) for text in page.paragraphs)


if __name__ == "__main__":
    typer.run(select_passages)
