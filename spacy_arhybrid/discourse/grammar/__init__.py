"""English grammar for single tokens and phrases, where the table holds columns for a batch.

normalization  the form of a Doc that the other modules read
predicates     a pronoun's clause: its verbs, subject and coarguments
phrases        word classes, and the parts of a noun phrase
heads          the head of any span
surface        heads, pronouns and spacing in plain text, without a parse
mention_types  the classes of pronouns and phrases by which errors are categorized
shortening     the words of a mention that can be repeated, with `encode_determiners`
forms          number, case and capitals of those words
slots          the positions where no noun can replace a pronoun, with `her`
definites      the descriptions that a name can replace
quoting        whether a token is in a direct quotation
verbs          contractions, and agreement after singular they
"""
