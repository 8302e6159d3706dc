"""Distills `encoder_resolver` into the ranker, on unlabeled text."""

from pathlib import Path

import spacy
import srsly
import typer
from tqdm import tqdm

from ..corpora import Document
from ..discourse import Discourse
from ..evaluation.runner import parse_without_resolvers
from ..manifests import write_directory
from ..resolvers.encoder.resolver import EncoderRanker
from ..resolvers.members import serialize_member
from ..resolvers.ranker.resolver import Ranker
from .shipped import PRONOUN_CORPORA, load_corpus

_BATCH_SIZE = 500


def distill_ranker(
    passages: Path,
    corpus_directory: Path,
    output: Path,
    model: str = "en_core_web_sm",
    cache: Path | None = None,
    seed: int = 0,
) -> None:
    """Write to OUTPUT a ranker that is trained on the teacher's probabilities for PASSAGES.

    The teacher is trained here, on the train sets in CORPUS_DIRECTORY, so that the result does not
    depend on the packaged weights.
    """
    nlp = spacy.load(model)
    teacher = EncoderRanker()
    teacher.cache_directory = cache and cache / "encoder_resolver"
    teacher.fit([load_corpus(corpus_directory, name, nlp, cache) for name in PRONOUN_CORPORA], seed)
    documents = [Document(line["id"], line["text"]) for line in srsly.read_jsonl(passages)]
    teacher_outputs = []
    for start in tqdm(range(0, len(documents), _BATCH_SIZE), disable=None, leave=False):
        docs, _ = parse_without_resolvers(documents[start : start + _BATCH_SIZE], nlp, cache)
        # The teacher gets a separate table, so that the encoder's outputs are freed with it.
        teacher_outputs.append(
            (Discourse.from_docs(docs), teacher.predict(Discourse.from_docs(docs)))
        )
    student = Ranker()
    student.distill(teacher_outputs, seed)
    student.method = "ranker_resolver"
    student.lexicon_hashes = teacher_outputs[0][0].tokens.lexicon.hashes
    write_directory(output, serialize_member(student))


if __name__ == "__main__":
    typer.run(distill_ranker)
