"""The spaCy components, and the extensions through which users read their results."""
