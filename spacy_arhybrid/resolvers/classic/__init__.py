"""The classic methods: Mitkov, Kennedy & Boguraev, CogNIAC, Hobbs and a decision tree."""
