"""GUM documents, with OntoGUM's links and GUM's own links, entity types and singletons."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import conllu

from spacy_arhybrid.pronouns import PARTICIPANTS
from spacy_arhybrid.resolvers.neural.scorers import WordKind

from .documents import UNKNOWN, Document, Mention
from .tokenization import TokenizedText

NOMINAL_TAGS = ("NOUN", "PROPN", "PRON")
KINDS = {"person": WordKind.PERSON, "organization": WordKind.ORGANIZATION, "place": WordKind.PLACE}
BRACKET = re.compile(r"(\(?)([^()]+)(\)?)")


@dataclass
class Token:
    form: str
    tag: str
    head: int
    relation: str
    speaker: str | None
    starts_paragraph: bool
    has_trailing_space: bool


class EntitySpan(NamedTuple):
    tokens: range
    entity_id: str
    entity_type: str


def read_conllu(path: Path) -> tuple[list[Token], list[EntitySpan]]:
    tokens: list[Token] = []
    spans = []
    open_spans: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for sentence in conllu.parse(path.read_text("utf8")):
        sentence_start, multiword_end = len(tokens), 0
        multiword_misc: dict[str, str] = {}
        for row in sentence:
            index, misc, start = row["id"], row["misc"] or {}, len(tokens)
            if isinstance(index, int):
                spacing = multiword_misc if index == multiword_end else misc
                tokens.append(
                    Token(
                        row["form"],
                        row["upos"],
                        sentence_start + row["head"] - 1 if row["head"] else UNKNOWN,
                        row["deprel"],
                        sentence.metadata.get("speaker"),
                        index == 1 and "newpar" in sentence.metadata,
                        index >= multiword_end and "SpaceAfter" not in spacing,
                    )
                )
            elif index[1] == "-":
                multiword_end, multiword_misc = index[2], misc
            for opening, label, closing in BRACKET.findall(misc.get("Entity") or ""):
                entity_id, entity_type = f"{label}-".split("-")[:2]
                if opening:
                    open_spans[entity_id].append((start, entity_type))
                if closing and open_spans[entity_id]:
                    first, entity_type = open_spans[entity_id].pop()
                    if indices := range(first, len(tokens)):
                        spans.append(EntitySpan(indices, entity_id, entity_type))
    return tokens, spans


def find_head(tokens: list[Token], span: range) -> int:
    """Return a mention's head: the last word of a name, and the conjunction of a coordination."""
    roots = [index for index in span if tokens[index].head not in span]
    head = min(roots, key=lambda i: (tokens[i].tag not in NOMINAL_TAGS, tokens[i].tag == "PUNCT"))
    children = [index for index in span if tokens[index].head == head]
    conjuncts = {index for index in children if tokens[index].relation == "conj"}
    conjunctions = [i for i in span if tokens[i].relation == "cc" and tokens[i].head in conjuncts]
    if conjunctions and tokens[head].tag in NOMINAL_TAGS:
        return conjunctions[-1]
    return max([head, *(index for index in children if tokens[index].relation.startswith("flat"))])


def join_tokens(
    tokens: list[Token], format_speaker: Callable[[str], str] | None
) -> tuple[str, list[range], list[tuple[range, str]]]:
    """Return the text, each token's characters, and each turn label's characters and speaker."""
    text, extents, labels, previous_speaker = "", [], [], None
    for token in tokens:
        if format_speaker and token.speaker and token.speaker != previous_speaker:
            text = text.rstrip() + "\n" * bool(text)
            label = format_speaker(token.speaker)
            labels.append((range(len(text), len(text) + len(label)), token.speaker))
            text += f"{label}: "
        elif token.starts_paragraph and text:
            text = text.rstrip() + "\n\n"
        previous_speaker = token.speaker
        extents.append(range(len(text), len(text) + len(token.form)))
        text += token.form + " " * token.has_trailing_space
    return text, extents, labels


def convert_gum(
    directory: Path, name: str, format_speaker: Callable[[str], str] | None = None
) -> Document:
    """Convert one document. With `format_speaker`, a "Name:" label starts each turn."""
    tokens, broad_spans = read_conllu(directory / f"dep/{name}.conllu")
    onto_tokens, onto_spans = read_conllu(directory / f"coref/ontogum/conllu/{name}.conllu")
    if len(tokens) != len(onto_tokens):
        raise ValueError(f"{name} has {len(tokens)} tokens in GUM, {len(onto_tokens)} in OntoGUM.")
    text, extents, labels = join_tokens(tokens, format_speaker)
    tokenized = TokenizedText(text)
    mentions: dict[int, Mention] = {}
    for field, spans in (("broad_cluster", broad_spans), ("cluster", onto_spans)):
        sizes = Counter(span.entity_id for span in spans)
        cluster_ids = {entity_id: index for index, entity_id in enumerate(sizes)}
        speaker_clusters: dict[str | None, Counter[int]] = defaultdict(Counter)
        # Of the spans with one head, the last in this order is kept.
        for span in sorted(spans, key=lambda span: (sizes[span.entity_id], len(span.tokens))):
            index, cluster = find_head(tokens, span.tokens), cluster_ids[span.entity_id]
            head = tokenized.find_word(extents[index][-1])
            is_clause = tokens[index].tag in ("VERB", "AUX")
            kind = KINDS.get(span.entity_type, WordKind.CLAUSE if is_clause else WordKind.OTHER)
            mention = mentions.get(head, Mention(head, UNKNOWN, kind=kind))
            mentions[head] = mention._replace(
                first=tokenized.find_word(extents[span.tokens[0]][0]),
                last=tokenized.find_word(extents[span.tokens[-1]][-1]),
                kind=kind if field == "broad_cluster" else mention.kind,
                **{field: cluster},
            )
            if tokens[index].form.lower() in PARTICIPANTS["i"]:
                speaker_clusters[tokens[index].speaker][cluster] += 1
        for extent, speaker in labels:
            first, head = tokenized.find_word(extent[0]), tokenized.find_word(extent[-1])
            mention = mentions.get(
                head, Mention(head, UNKNOWN, UNKNOWN, first, head, WordKind.PERSON)
            )
            if counts := speaker_clusters[speaker]:
                cluster = counts.most_common(1)[0][0]
            else:
                cluster = cluster_ids.setdefault(speaker, len(cluster_ids))
            mentions[head] = mention._replace(**{field: cluster})
    return Document(name, tokenized.words, tokenized.separators, sorted(mentions.values()), True)
