import numpy as np

from spacy_arhybrid.structure.substitutions import Flag, MappedText, Substitution


def test_offsets_map_through_several_substitutions():
    first = MappedText.from_source("<b>Ann</b>-\na").substitute(
        [Substitution(0, 3), Substitution(6, 10), Substitution(0, 0, "# ")]
    )
    prose = first.substitute([Substitution(5, 7)])
    assert prose.text == "# Anna"
    assert np.ravel(prose.map_to_source(np.array([2]), np.array([6]))).tolist() == [3, 13]
    starts, ends = prose.map_from_source(np.array([3, 6]), np.array([13, 10]))
    assert (starts.tolist(), ends.tolist()) == ([2, 5], [6, 5])


def test_a_nested_substitution_is_ignored():
    substitutions = [Substitution(2, 3, "x"), Substitution(1, 4, "y")]
    assert MappedText.from_source("abcde").substitute(substitutions).text == "aye"


def test_a_range_with_markup_or_a_protecting_flag_is_not_editable():
    substitutions = [Substitution(1, 2), Substitution(4, 6, None, Flag.READ_ONLY)]
    prose = MappedText.from_source("h*e it he").substitute(substitutions)
    assert [prose.is_editable(span) for span in ((0, 2), (3, 5), (6, 8))] == [False, False, True]
