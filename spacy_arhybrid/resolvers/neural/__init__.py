"""`neural_resolver`: a fine-tuned encoder that finds its own mentions and links all of them.

pieces, windows  words as the encoder's input; the training recipe shares these two
runtime          the encoder, on CTranslate2; `conversion` writes its files
scorers          kinds, antecedents and span boundaries, from word vectors
decoding         from antecedent probabilities to links, under the `constraints`
updates          the size "base": a low-rank update to roberta-base, converted into a cache
resolver         the member
"""
