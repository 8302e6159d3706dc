"""The learned methods that rank candidates from the parse, and the network that they share."""
