"""Quotations, split antecedents and descriptions, on Docs whose links are stated."""

import pytest

from spacy_arhybrid.rewriting import rewrite

QUOTATIONS = [
    ('[1:Mia Holt] played. "[1:She] saved us," Quinn said.', '"[Mia Holt] saved us," Quinn said.'),
    (
        "[1:Mia] played. “We love [1:her] style.” [1:She] smiled.",
        "“We love [Mia’s] style.” Mia smiled.",
    ),
    ("[1:Mia] played. Quinn said, '[1:She] won.'", "Quinn said, '[Mia] won.'"),
    ('[1:Martin] left. "[1:He]\'s ill," I said.', '"[Martin]\'s ill," I said.'),
    ('[1:Martin] left. "[1:He]\'ll call," I said.', '"[Martin will] call," I said.'),
    ('[1:Robin] left. "[1:They] teach here," I said.', '"They teach here," I said.'),
    ("[1:Mia] played.\n\n> [1:She] won.\n\n[1:She] left.", "> [Mia] won.\n\nMia left."),
    ('[1:Mia] read "Emma" in the \'90s, and [1:she] liked the book.', "and Mia liked the book."),
]
SPLIT_ANTECEDENTS = [
    ("[1:Hanna] met [2:Felix]. [1+2:They] took a taxi.", "Hanna and Felix took a taxi."),
    ("[1:Hanna] met [2:Felix]. [1+2:They]'re late.", "Hanna and Felix are late."),
    ("[1:Dmitri] married [2:Alice]. [1+2:Their] son is six.", "Dmitri and Alice's son is six."),
    ("[1:A nurse] met [2:a doctor]. [1+2:They] left.", "The nurse and the doctor left."),
    (
        "[1:Ann] met [2:Bob]. [1+2:They] ate. I saw [1+2:them].",
        "Ann and Bob ate. I saw Ann and Bob.",
    ),
    ("[1:Ann] left. [1:She] met [2:Bob]. [1+2:They] ate.", "Ann met Bob. Ann and Bob ate."),
    ("[1:Ann] met [2:Bob]. [1+2?:They] ate.", "They ate."),
    ("[1:I] met [2:Bob]. [1+2:They] ate.", "They ate."),
    ("[1:A man] met [2:a man]. [1+2:They] ate.", "They ate."),
    ("[1:Ann] met [2:Bob]. Ann drove [1+2:them] home.", "Ann drove them home."),
]
DESCRIPTIONS = [
    ("[1:Brantwell] grew. [1:The retailer] hired staff.", "Brantwell hired staff."),
    ("[1:Brantwell] grew. [1:The retailer's] sales rose.", "Brantwell's sales rose."),
    ("[1:Brantwell] grew. I like [1:the retailer]'s shops.", "I like Brantwell's shops."),
    ("[1:Ilse Kranovic] won. [1:The 34-year-old] is a nurse.", "Ilse Kranovic is a nurse."),
    ("[1:The United States] voted. We left [1:the country].", "We left the United States."),
    ("[1:Nadia Orlov] signed. [1:The Tenant] shall pay.", "Nadia Orlov shall pay."),
    ('[1:Brantwell] grew. "[1:The shop] is full," I said.', '"[Brantwell] is full," I said.'),
    ("[1:A firm] grew. [1:The firm] sold. We know [1:Acme].", "Acme sold. We know Acme."),
    ("[1:Brantwell] grew. [1?:The retailer] hired staff.", "The retailer hired staff."),
    ("[1:Brantwell], [1:the retailer], hired staff.", "Brantwell, the retailer, hired staff."),
    ("[1:Ann] is [1:the pilot].", "Ann is the pilot."),
    ("[1:The winner] is [1:Ann].", "The winner is Ann."),
    ("[1:Ann] served as [1:the chair].", "Ann served as the chair."),
    ('[1:Acme] ([1:the "Seller"]) shall deliver.', 'Acme (the "Seller") shall deliver.'),
    ("[1:Ann] won. [1:The mother of two] smiled.", "The mother of two smiled."),
    ("[1:Sweden] won. [1:The players] were tired.", "The players were tired."),
    ("[1:A lorry] stopped. [1:The vehicle] was empty.", "The vehicle was empty."),
]


@pytest.mark.parametrize(("marked", "expected_ending"), QUOTATIONS + SPLIT_ANTECEDENTS)
def test_rewritten_text(resolve_marks, marked, expected_ending):
    assert rewrite(resolve_marks(marked)).text[-len(expected_ending) :] == expected_ending


@pytest.mark.parametrize(("marked", "expected_ending"), DESCRIPTIONS)
def test_descriptions_are_named_only_on_request(resolve_marks, marked, expected_ending):
    doc = resolve_marks(marked)
    assert rewrite(doc).text == doc.text
    assert rewrite(doc, descriptions=True).text[-len(expected_ending) :] == expected_ending


def test_the_source_of_a_split_antecedent_covers_its_parts(resolve_marks):
    doc = resolve_marks("[1:Hanna] met [2:Felix]. [1+2:They] left.")
    [edit] = rewrite(doc).edits
    assert doc.text[slice(*edit.source)] == "Hanna met Felix"
