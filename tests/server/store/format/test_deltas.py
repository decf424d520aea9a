import orjson
from hypothesis import given
from hypothesis import strategies as st

from tablewire.server.store.format.deltas import delta_between, revert

KEYS = st.sampled_from("abcde")
JSON = st.recursive(
    st.none() | st.integers(2, 5),
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(KEYS, inner),
)
LISTS = st.lists(st.integers(2, 9), max_size=30)
OBJECTS = st.dictionaries(KEYS, st.integers(2, 3))


@given(st.tuples(JSON, JSON) | st.tuples(LISTS, LISTS) | st.tuples(OBJECTS, OBJECTS))
def test_a_delta_leads_back_to_the_same_json_with_its_keys_in_order(pair):
    old, new = pair
    delta = orjson.loads(orjson.dumps(delta_between(old, new)))
    assert orjson.dumps(revert(orjson.loads(orjson.dumps(new)), delta)) == orjson.dumps(old)


def test_a_long_list_that_changes_at_both_ends_has_a_short_delta():
    old = [{"id": number} for number in range(1000)]
    new = [{"id": "first"}, *old[1:], {"id": "last"}]
    assert delta_between(old, new) == [0, 1, [{"id": 0}], 1000, 1, []]
