"""Random rewordings of a document that leave its word indices, and so its targets, valid."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from spacy_arhybrid.pronouns import THIRD_PERSON
from spacy_arhybrid.resolvers.neural.pieces import Separator
from spacy_arhybrid.resolvers.neural.scorers import WordKind

from .documents import Document
from .names import FirstNames
from .targets import Targets

# Half of the documents are swapped, so that no occupation or verb predicts a gender.
SWAP_PROBABILITY = 0.5
RENAME_PROBABILITY = 0.3
LOWERCASE_PROBABILITY = 0.04
WRAP_PROBABILITY = 0.08
UNWRAP_PROBABILITY = 0.05

GENDER_PAIRS = [
    pair.split("/")
    for pair in """he/she him/her himself/herself man/woman men/women boy/girl boys/girls
    father/mother fathers/mothers dad/mom daddy/mommy papa/mama son/daughter sons/daughters
    brother/sister brothers/sisters husband/wife husbands/wives uncle/aunt uncles/aunts
    nephew/niece king/queen kings/queens prince/princess princes/princesses gentleman/lady
    gentlemen/ladies lord/lady sir/madam mr/mrs mr./mrs. mr./ms. mr/ms mister/madam
    monsieur/madame grandfather/grandmother grandpa/grandma grandpa/granny grandson/granddaughter
    boyfriend/girlfriend emperor/empress duke/duchess earl/countess baron/baroness god/goddess
    male/female lad/lass lad/maiden fellow/girl guy/girl chap/girl widower/widow monk/nun
    wizard/witch hero/heroine bridegroom/bride stepfather/stepmother stepson/stepdaughter
    spokesman/spokeswoman chairman/chairwoman businessman/businesswoman policeman/policewoman
    congressman/congresswoman landlord/landlady master/mistress manservant/maid dad/mum
    papa/mamma""".split()
]
# The first pair that has a word decides. These are more often not nouns for a man.
OPPOSITES = {
    word: opposite
    for pair in reversed(GENDER_PAIRS)
    for word, opposite in (pair, pair[::-1])
    if word not in ("fellow", "god", "master", "hero", "landlord")
} | {"hers": "his", "actress": "actor", "waitress": "waiter", "hostess": "host"}
TITLES = {*OPPOSITES, "miss", "dr", "dr."}
GENDERS = {form: gender for gender in ("he", "she") for form in THIRD_PERSON[gender]}
OTHER_GENDER = {"he": "she", "she": "he"}


def copy_case(word: str, model: str) -> str:
    if model.isupper() and len(model) > 1:
        return word.upper()
    return word.capitalize() if model[0].isupper() else word


class Augmenter:
    """Swaps genders, replaces first names, and changes letter case and line breaks."""

    def __init__(self, first_names: FirstNames, documents: Iterable[Document]) -> None:
        self.first_names = first_names
        word_counts: Counter[str] = Counter()
        # Whether "her" before a word is a determiner is told by "his" and "him" before it.
        self.determiner_scores: Counter[str] = Counter()
        for document in documents:
            word_counts.update(document.words)
            for word, following in pairwise(document.words):
                if word in ("his", "him"):
                    self.determiner_scores[following] += 1 if word == "his" else -1
        self.common_words = {
            word for word, count in word_counts.items() if word_counts[word.lower()] > count / 2
        }

    def is_name(self, word: str) -> bool:
        is_capitalized = word[0].isupper() and len(word) > 2 and word.isalpha()
        return is_capitalized and word not in self.common_words and word.lower() not in TITLES

    def find_first_names(self, document: Document, targets: Targets) -> dict[str, str]:
        """Return the gender of each word that is a person's first or only name."""
        words = document.words
        clusters = dict(zip(targets.candidates.tolist(), targets.clusters.tolist(), strict=True))
        cluster_genders: dict[int, Counter[str]] = defaultdict(Counter)
        for head, cluster in clusters.items():
            if gender := GENDERS.get(words[head].lower()):
                cluster_genders[cluster][gender] += 1
        is_person = targets.kinds[:, WordKind.PERSON] >= 0.5 * targets.kinds.sum(1)
        if not (document.choice or targets.kinds.any()):
            is_person = np.isin(targets.clusters, list(cluster_genders))
        genders, surnames = {}, set()
        for head in targets.candidates[is_person].tolist():
            start = head + 1
            while start and self.is_name(words[start - 1]):
                start -= 1
            if start > head:
                continue
            surnames.update(words[start + 1 : head + 1])
            if gender := self.first_names.pronouns.get(words[start].title()):
                genders[words[start]] = gender
            elif start == head and start and words[start - 1].lower() in TITLES:
                surnames.add(words[start])
            elif counts := cluster_genders.get(clusters[head]):
                genders[words[start]] = counts.most_common(1)[0][0]
        return {word: gender for word, gender in genders.items() if word not in surnames}

    def replace_names(self, words: list[str], genders: dict[str, str]) -> list[str]:
        """Replace each key of `genders` by a random first name of the gender that it maps to."""
        names = {
            word: copy_case(random.choice(self.first_names.common[gender]), word)
            for word, gender in genders.items()
        }
        return [names.get(word, word) for word in words]

    def swap_genders(self, words: Sequence[str]) -> list[str]:
        swapped = list(words)
        for index, (word, following) in enumerate(pairwise([*words, "."])):
            lowercase = word.lower()
            if lowercase in ("her", "his"):
                score = self.determiner_scores.get(following, int(following[0].isalnum()))
                if lowercase == "her":
                    opposite = "his" if score > 0 else "him"
                else:
                    opposite = "hers" if following in ".,;!?" else "her"
                swapped[index] = copy_case(opposite, word)
            elif lowercase in OPPOSITES:
                swapped[index] = copy_case(OPPOSITES[lowercase], word)
            elif word == "Miss" and following[0].isupper():
                swapped[index] = "Mr."
        return swapped

    def augment_document(self, document: Document, targets: Targets) -> Document:
        words, separators = document.words, document.separators
        if random.random() < SWAP_PROBABILITY:
            genders = self.find_first_names(document, targets)
            swapped = {word: OTHER_GENDER[gender] for word, gender in genders.items()}
            words = self.replace_names(self.swap_genders(words), swapped)
        elif random.random() < RENAME_PROBABILITY:
            words = self.replace_names(words, self.find_first_names(document, targets))
        if random.random() < LOWERCASE_PROBABILITY:
            words = list(map(str.lower, words))
        if random.random() < WRAP_PROBABILITY:
            separators = wrap_lines(words, separators, random.randint(60, 100))
        elif random.random() < UNWRAP_PROBABILITY:
            separators = np.minimum(separators, Separator.SPACE).tolist()
        return replace(document, words=words, separators=separators)


def wrap_lines(words: Sequence[str], separators: Sequence[int], width: int) -> list[int]:
    """Return `separators` with line breaks at column `width`, as in email and manuals."""
    wrapped, column = [], 0
    for word, separator in zip(words, separators, strict=True):
        if separator == Separator.SPACE and column + len(word) >= width:
            separator = Separator.NEWLINE
        column = len(word) + (0 if separator >= Separator.NEWLINE else column + separator)
        wrapped.append(separator)
    return wrapped
