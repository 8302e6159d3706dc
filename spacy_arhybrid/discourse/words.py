"""Word lists that both the table and `grammar` use."""

from ..codes import WordSet

POSSESSIVE_MARKS = WordSet("'s ’s ' ’")
DEFINITE_DETERMINERS = WordSet("the this that these those")
HONORIFICS = WordSet("mr mrs ms miss mx dr prof sir dame lady lord madame aunt uncle st")

_PROXIMITY = "with behind beside near around before above below beneath under inside within"
# After an object, these attach to the verb whatever the parse says: "saw a wall behind her".
PROXIMITY_PREPOSITIONS = WordSet(_PROXIMITY)
# After these a plain pronoun may refer to the subject of its clause: "she took it with her".
LOCATIVE_PREPOSITIONS = WordSet(
    f"{_PROXIMITY} round about over upon on in between among toward towards past against from"
)
