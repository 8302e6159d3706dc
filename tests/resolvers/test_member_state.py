import numpy as np
import pytest
from spacy import registry

from spacy_arhybrid.resolvers import MemberState, Resolver, create_member
from spacy_arhybrid.resolvers.members import deserialize_member, serialize_member


class StatefulMember(Resolver):
    def resolve(self, discourse):
        return discourse.annotate()

    def get_state(self):
        return self.state

    def load_state(self, state):
        self.state = state


def save_and_load(state):
    registry.coref_members.register("stateful", func=StatefulMember)
    member = create_member("stateful")
    member.load_state(state)
    return deserialize_member(serialize_member(member), "test").state


def test_numpy_parameters_are_saved_as_json_values():
    state = MemberState({"bias": np.float32(0.5), "nested": [np.True_, np.arange(2)]})
    assert save_and_load(state).parameters == {"bias": 0.5, "nested": [True, [0, 1]]}


def test_weights_keep_their_values_in_any_memory_layout():
    matrix = np.arange(6.0).reshape(2, 3)
    weights = {"transposed": matrix.T, "column": matrix[:, 1], "scalar": np.float32(2)}
    np.testing.assert_equal(save_and_load(MemberState(weights=weights)).weights, weights)


@pytest.mark.parametrize(
    "state",
    [
        MemberState({"words": {"she"}}),
        MemberState({"counts": {("she", "her"): 1}}),
        MemberState(weights={"words": np.array(["she"])}),
        MemberState(weights={"counts": {"she": 1}}),
    ],
)
def test_a_state_that_cannot_be_saved_is_reported_under_the_method_name(state):
    with pytest.raises(ValueError, match=r"The member 'stateful' cannot be saved: .*`get_state`"):
        save_and_load(state)
