"""The recipes for the learned data that decides split antecedents."""
