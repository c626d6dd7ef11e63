"""Members that replace some of a base's behave as one flat list would."""

import numpy as np

from gdlearn.checker.members import Members


def test_layers_agree_with_a_flat_list():
    rng = np.random.default_rng(0)
    for _ in range(300):
        flat = dict(enumerate(rng.integers(-3, 4, rng.integers(7)).tolist()))
        members, held = Members({}, dict(flat)), {}
        for _ in range(2):
            changed = {member: int(rng.integers(-3, 4)) for member in flat if rng.random() < 0.5}
            certain = {member: value for member, value in changed.items() if rng.random() < 0.5}
            possible = {member: value for member, value in changed.items() if member not in certain}
            members, held = Members(certain, possible, members), held | certain
            flat = {member: value for member, value in (flat | possible).items() if member not in certain}
            assert (members.held, members.total) == (len(held), sum(held.values()))
            assert sorted(members.certain_values()) == sorted(held.values())
            assert [members.value(member) for member in range(7)] == [*map(flat.get, range(7))]
            assert members.smallest() == sorted(flat.values())[:1]
            for bar in range(-3, 5):
                under = [value for value in flat.values() if value < bar]
                assert members.below(bar) == (sum(under), len(under))
