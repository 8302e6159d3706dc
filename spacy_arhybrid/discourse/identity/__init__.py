"""Evidence that two mentions are one entity: repeats, appositions, category nouns, speakers."""
