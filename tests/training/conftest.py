import json
from pathlib import Path

import pytest

MANUALS = Path(__file__).parents[2] / "assets" / "manual.jsonl"


@pytest.fixture(scope="module")
def private_words():
    return ("Zorblatt", "quuxified", "z.blatt@example.org")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, private_words):
    """The sample manuals twice over, to have enough documents for the folds."""
    records = [json.loads(line) for line in MANUALS.read_text("utf-8").splitlines()]
    for record in records:
        record["text"] += " {} {} the form for {} today.".format(*private_words)
    path = tmp_path_factory.mktemp("corpus") / "gold.jsonl"
    lines = [json.dumps({**record, "id": f"doc{n}"}) for n, record in enumerate(records * 2)]
    path.write_text("\n".join(lines), "utf-8")
    return path
