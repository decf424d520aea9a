import jsonpatch
from hypothesis import given
from hypothesis import strategies as st

from tablewire.protocol.diff import diff

keys = st.sampled_from(["a", "b", "a/b", "~0", "", "-", "0", "__proto__", "constructor"])
values = st.recursive(
    st.none() | st.integers(0, 3) | st.text("xy", max_size=1),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
)


@given(values, values)
def test_the_ops_turn_one_value_into_the_other(before, after):
    ops = list(diff({"view": before}, {"view": after}))
    assert jsonpatch.apply_patch({"view": before}, ops) == {"view": after}
    assert not any("__proto__" in op["path"] for op in ops)


def test_only_what_changed_is_sent():
    before, after = {"a": {"b": 1, "c": 2, "d": 3}}, {"a": {"b": 1, "c": None, "e": 4}}
    assert list(diff(before, after)) == [
        {"op": "replace", "path": "/a/c", "value": None},
        {"op": "remove", "path": "/a/d"},
        {"op": "add", "path": "/a/e", "value": 4},
    ]
