import gzip
import hashlib
import pickle

import pytest
from parses import build_doc

from spacy_arhybrid.discourse import Discourse
from spacy_arhybrid.discourse.lexicon import TABLE_FILE, load_lexicon


@pytest.fixture(scope="module")
def files_without_king():
    files = load_lexicon().files
    table = gzip.decompress(files[TABLE_FILE]).replace(b"\nking\t", b"\nqking\t")
    return files | {TABLE_FILE: gzip.compress(table, compresslevel=1)}


def test_equal_files_give_the_same_lexicon():
    packaged = load_lexicon()
    assert load_lexicon(dict(packaged.files)) is packaged
    assert packaged.hashes[TABLE_FILE] == hashlib.sha256(packaged.files[TABLE_FILE]).hexdigest()


def test_only_a_custom_lexicon_is_pickled_with_its_files(files_without_king):
    assert len(pickle.dumps(load_lexicon())) < 200
    for lexicon in load_lexicon(), load_lexicon(files_without_king):
        assert pickle.loads(pickle.dumps(lexicon)) is lexicon


def test_the_table_reads_the_given_lexicon(files_without_king):
    docs = [build_doc("(nsubj The king) left .")]
    assert Discourse.from_docs(docs).agreement.gender.any()
    custom = Discourse.from_docs(docs, lexicon=load_lexicon(files_without_king))
    assert not custom.agreement.gender.any()
