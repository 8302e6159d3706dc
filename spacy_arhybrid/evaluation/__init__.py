"""The paper's experiments, on the public corpora or on a custom corpus.

datasets   finds and reads the public corpora
runner     runs a pipeline's resolvers and selectors separately from its parser
presets    Table 7: the members, voting and the hybrids side by side
oracle     Table 3: the resolvers on corrected parses
rewriting  the precision and coverage of replacements
"""
