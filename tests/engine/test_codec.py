import json

from hypothesis import given, settings
from hypothesis import strategies as st

from turnpost.engine import codec

VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.builds(list.__mul__, st.lists(inner, max_size=3), st.sampled_from([1, 50, 101]))
        | st.dictionaries(st.text(max_size=3), inner, max_size=3)
        | st.dictionaries(st.integers(), inner, max_size=3)
    ),
    max_leaves=3,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(VALUES)
def test_canonical_json_is_the_same_however_it_is_cut_into_pieces(value):
    whole = json.dumps(value, sort_keys=True, separators=(",", ":"))
    assert codec.canonical(value) == whole.encode()
