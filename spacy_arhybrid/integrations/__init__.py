"""Rewriting in retrieval frameworks. Each framework's module needs the extra of its name.

langchain    `CoreferenceTransformer`
llama_index  `CoreferenceTransform`
passages     the logic that both share, which imports neither framework
"""
