"""A Hypothesis strategy that damages a valid input."""

from hypothesis import strategies as st


@st.composite
def mutate_text(draw, text, fragments):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.sampled_from([0, 0, 1, 1, 3, 20]))
        text = text[:start] + draw(st.sampled_from(fragments)) + text[end:]
    return text
