"""Whom "I" and "you" may stand for, in turns and in quotations, and the evidence for each."""
