"""What Hypothesis draws for the readers."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

AWKWARD = st.sampled_from(["", "\0", "a\0b", "\ud800", "é", "[", '{"a": NaN}', "<p>\0", "٣", "a"])
SCALARS = st.one_of(
    st.sampled_from([None, True, 10**40, float("nan"), float("inf"), 1.5]),
    st.integers(-1, 9),
    AWKWARD,
    st.text(max_size=3),
)


def quick(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def json_values(keys=AWKWARD):
    return st.recursive(
        SCALARS,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=5,
    )
