"""The recipe that trains the neural coreference weights; README.md lists its steps."""
