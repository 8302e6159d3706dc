"""The structure of a text, read without a parse: paragraphs, headings, quotations and turns."""
