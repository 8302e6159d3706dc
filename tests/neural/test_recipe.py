"""The whole recipe on a tiny encoder: train, label, distil, prune, export, and resolve."""

import multiprocessing
import random

import numpy as np
import pytest

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.manifests import read_directory
from spacy_arhybrid.packaged import get_member_directory
from spacy_arhybrid.resolvers.checkpoint import Checkpoint
from spacy_arhybrid.resolvers.members import create_member, deserialize_member

pytest.importorskip("torch", reason="needs the encoder extra")
import torch
from tokenizers import BertWordPieceTokenizer
from transformers import BertConfig, BertModel

from scripts.neural import train
from scripts.neural.augmentation import Augmenter
from scripts.neural.batches import collate_inputs, load_piece_encoder
from scripts.neural.checkpoints import load_model
from scripts.neural.documents import Document, Mention, write_documents
from scripts.neural.export import export_checkpoint
from scripts.neural.label import label_documents
from scripts.neural.label_shards import label_shards
from scripts.neural.names import FirstNames
from scripts.neural.passages import find_role_passages
from scripts.neural.targets import build_gold_targets, read_targets
from scripts.neural.tokenization import TokenizedText
from spacy_arhybrid.resolvers.neural import runtime, updates
from spacy_arhybrid.resolvers.neural.windows import WindowShape

NAMES = {"he": ["Peter", "David", "John"], "she": ["Mary", "Laura", "Susan"]}
WINDOW = 48, 12, 8
TEXT = "Laura met David . He saw her ."


def generate_document(generator):
    """Return "X met Y . He saw her .", with a man and a woman in either order."""
    genders, pronouns = (generator.sample(["he", "she"], 2) for _ in range(2))
    first, second = (generator.choice(NAMES[gender]) for gender in genders)
    object_form = {"he": "him", "she": "her"}[pronouns[1]]
    words = [first, "met", second, ".", pronouns[0].title(), "saw", object_form, "."]
    clusters = {0: 0, 2: 1, 4: genders.index(pronouns[0]), 6: genders.index(pronouns[1])}
    mentions = [
        Mention(head, cluster, cluster, head, head, 1) for head, cluster in clusters.items()
    ]
    return Document("toy", words, [1] * len(words), mentions, is_complete=True)


class StepClock:
    """Advances by one second at each reading, so that `seconds` counts training steps."""

    def __init__(self, interrupt_at=None):
        self.reading, self.interrupt_at = 0, interrupt_at

    def monotonic(self):
        self.reading += 1
        if self.reading == self.interrupt_at:
            raise KeyboardInterrupt
        return self.reading


def train_model(directory, name, step_count, clock=None, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train, "time", clock or StepClock())
        patch.setattr(train, "REPORT_COUNT", 1)
        patch.setattr(train, "CHECKPOINT_INTERVAL_SECONDS", 20 if clock else 1000)
        path = directory / f"{name}.safetensors"
        train.train_model(
            directory, directory, path, step_count, 3e-3, 256, [48], dropout=0, **options
        )
    return path


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory, generator = tmp_path_factory.mktemp("neural"), random.Random(0)
    words = [*NAMES["he"], *NAMES["she"], *"met saw he she him her .".split()]
    pieces = ["[PAD]", "[unused0]", "[UNK]", "[CLS]", "[SEP]", *map(str.lower, words)]
    tokenizer = BertWordPieceTokenizer({piece: index for index, piece in enumerate(pieces)})
    tokenizer.save(str(directory / "tokenizer.json"))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=2, type_vocab_size=6, **sizes)
    BertModel(config).save_pretrained(directory)
    rows = [f"{n}\t0\t9000" for n in NAMES["he"]] + [f"{n}\t9000\t0" for n in NAMES["she"]]
    (directory / "first_names.tsv").write_text("\n".join(["name\tfemale\tmale", *rows]))
    for split in ("train", "dev", "text"):
        documents = [generate_document(generator) for _ in range(128)]
        write_documents(directory / f"{split}.jsonl.xz", documents)
    return directory


@pytest.fixture(scope="module")
def student_path(directory):
    teacher_path, targets = train_model(directory, "teacher", 120), directory / "targets.npz"
    label_documents(directory, directory / "text.jsonl.xz", targets, [teacher_path])
    return train_model(
        directory, "student", 160, targets=targets, gold_pass_count=0, prune_to=(2, 24)
    )


def export_member(directory, checkpoint, size):
    export_checkpoint(directory, checkpoint, directory / "data", WINDOW)
    member_directory = get_member_directory(f"neural_resolver-{size}", directory / "data")
    return deserialize_member(read_directory(member_directory), "exported")


@pytest.fixture(scope="module")
def member(directory, student_path):
    return export_member(directory, student_path, "small")


def list_links(member, docs, genders=None):
    annotation = member.resolve(Discourse.from_docs(docs, genders))
    mentions, links = annotation.mentions, annotation.links.take(annotation.links.is_coreferent)
    texts = [
        docs[doc].text[start:end]
        for doc, (start, end) in zip(mentions.doc, mentions.spans, strict=True)
    ]
    return sorted(
        (int(mentions.doc[anaphor]), texts[anaphor], texts[antecedent])
        for anaphor, antecedent in zip(links.anaphor, links.antecedent, strict=True)
    )


def assert_same_vectors(member, directory, checkpoint):
    """Compare the runtime with torch, on a text of several windows and on a short one."""
    documents = [TokenizedText(text).to_document("") for text in ("\n".join([TEXT] * 14), TEXT)]
    encoder, shape = load_piece_encoder(directory), WindowShape(*WINDOW)
    with torch.no_grad():
        padded = load_model(directory, checkpoint).encode_words(
            collate_inputs(documents, encoder, shape)
        )
    expected = np.vstack(
        [v[: len(d.words)] for v, d in zip(padded.numpy(), documents, strict=True)]
    )
    session = runtime.get_session(
        member.get_state().parameters["encoder_id"], member._load_encoder_files
    )
    texts = [encoder.encode_text(document.words, document.separators) for document in documents]
    actual = np.vstack(list(runtime.encode_words(session, texts, shape)))
    assert np.linalg.norm(actual - expected) < 0.05 * np.linalg.norm(expected)


def test_a_student_learns_from_the_teachers_labels_alone(member, parse):
    docs = [parse(TEXT), parse(" "), parse("John met Susan . She saw him .")]
    expected = [(0, "He", "David"), (0, "her", "Laura"), (2, "She", "Susan"), (2, "him", "John")]
    assert list_links(member, docs) == expected


def test_labels_in_8_bit_arithmetic_agree_with_torchs(directory, student_path, tmp_path):
    label_shards(directory, directory / "teacher.safetensors", directory, tmp_path, "text*.xz")
    pairs = zip(
        *(read_targets(path / "targets.npz") for path in (tmp_path, directory)), strict=True
    )
    for actual, expected in pairs:
        assert list_pronoun_referents(actual) == list_pronoun_referents(expected)


def list_pronoun_referents(targets):
    is_pronoun = np.isin(targets.candidates, [4, 6])
    return targets.candidates[targets.target_clusters[is_pronoun, 0]].tolist()


def test_a_role_passage_has_a_role_and_no_name_before_its_pronoun():
    text = "The nurse left. She was tired. The nurse met Ann, and she left. The door hit him."
    assert list(find_role_passages(text)) == ["The nurse left. She was tired."]


def test_the_pruned_encoder_computes_what_torch_does(member, directory, student_path):
    assert member.get_state().parameters["architecture"]["head_count"] == 2
    assert_same_vectors(member, directory, student_path)


def test_a_low_rank_update_is_converted_once_into_the_cache(directory, tmp_path, monkeypatch):
    checkpoint = train_model(directory, "update", 30, lora_rank=4)
    names = "config.json", "tokenizer.json", "model.safetensors"
    pending = [Checkpoint(*(directory / name for name in names))]
    monkeypatch.setattr(updates, "fetch_checkpoint", lambda name: pending.pop())
    monkeypatch.setattr(updates, "cached_assets_path", lambda *names: tmp_path)
    member = export_member(directory, checkpoint, "base")
    member.prepare()
    assert_same_vectors(member, directory, checkpoint)
    assert not pending


@pytest.mark.parametrize("content", ['{"model": {"voc', '{"model": {"vocab": {"a": 0}}}'])
def test_another_tokenizer_is_refused_and_not_cached(directory, tmp_path, monkeypatch, content):
    (tmp_path / "tokenizer.json").write_text(content)
    checkpoint = Checkpoint(directory, tmp_path / "tokenizer.json", directory / "model.safetensors")
    monkeypatch.setattr(updates, "fetch_checkpoint", lambda name: checkpoint)
    monkeypatch.setattr(updates, "cached_assets_path", lambda *names: tmp_path / "cache")
    with pytest.raises(ValueError, match=r"tokenizer\.json is corrupt"):
        create_member("neural_resolver", size="base").prepare()
    assert not (tmp_path / "cache").exists()


def test_an_unwritable_cache_names_the_remedy(monkeypatch):
    def deny_access(*names):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(updates, "cached_assets_path", deny_access)
    with pytest.raises(OSError, match=r"Permission denied.*HF_ASSETS_CACHE"):
        create_member("neural_resolver", size="base").prepare()


def test_the_users_genders_bind_the_network(member, parse):
    links = list_links(member, [parse(TEXT)], {"she": ["David"], "he": ["Laura"]})
    assert (0, "He", "David") not in links
    assert (0, "her", "Laura") not in links


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_worker_process_makes_its_own_session(member, parse, method):
    if method not in multiprocessing.get_all_start_methods():
        pytest.skip(f"this platform cannot {method}")
    discourse = Discourse.from_docs([parse(TEXT)])
    expected = member.resolve(discourse).rows
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(member.resolve, [discourse]).get(120).rows == expected


def test_an_interrupted_run_resumes_from_its_checkpoint(directory):
    with pytest.raises(KeyboardInterrupt):
        train_model(directory, "resumed", 60, StepClock(interrupt_at=62))
    clock = StepClock()
    path = train_model(directory, "resumed", 60, clock)
    assert clock.reading < 45
    assert list(directory.glob("resumed*")) == [path]


def test_swapping_genders_keeps_each_pronoun_with_its_name(directory, monkeypatch):
    monkeypatch.setattr(random, "random", iter([0.0, 1.0, 1.0, 1.0]).__next__)
    words = "Mary told him that her brother saw her .".split()
    mentions = [Mention(head, 0, kind=1) for head in (0, 4, 7)]
    document = Document("", words, [1] * len(words), mentions, is_complete=True)
    augmenter = Augmenter(FirstNames(directory / "first_names.tsv"), [document])
    name, *rest = augmenter.augment_document(document, build_gold_targets(document)).words
    assert name in NAMES["he"]
    assert rest == "told her that his sister saw him .".split()
