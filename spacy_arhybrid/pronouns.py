"""The English personal pronouns, by lower-case form."""

# The third-person pronouns that every method resolves, by the subject form that they agree with.
THIRD_PERSON: dict[str, tuple[str, ...]] = {
    "he": ("he", "him", "his", "himself"),
    "she": ("she", "her", "hers", "herself"),
    "it": ("it", "its", "itself"),
    "they": ("they", "them", "their", "theirs", "themselves", "themself"),
}
PARTICIPANTS: dict[str, tuple[str, ...]] = {
    "i": ("i", "me", "my", "mine", "myself"),
    "we": ("we", "us", "our", "ours", "ourselves"),
    "you": ("you", "your", "yours", "yourself", "yourselves"),
}

THIRD_PERSON_FORMS = frozenset(form for forms in THIRD_PERSON.values() for form in forms)
PARTICIPANT_FORMS = frozenset(form for forms in PARTICIPANTS.values() for form in forms)
PERSONAL_FORMS = THIRD_PERSON_FORMS | PARTICIPANT_FORMS
REFLEXIVE_FORMS = frozenset(form for form in PERSONAL_FORMS if "sel" in form)
POSSESSIVE_DETERMINERS = frozenset("my your his her its our their".split())
# "Her" is left out, as it is also an object.
POSSESSIVE_FORMS = frozenset("his hers its their theirs my mine our ours your yours".split())
SUBJECT_FORMS = {form: subject for subject, forms in THIRD_PERSON.items() for form in forms}
