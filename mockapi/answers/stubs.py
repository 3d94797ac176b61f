"""Moved to `merging`."""

from typing import Any


def merged(sample: Any, given: Any) -> Any:
    """Objects merge member by member, and each item of a list over the sample's first."""
    if type(sample) is dict and type(given) is dict:
        return sample | {name: merged(sample.get(name), value) for name, value in given.items()}
    if type(sample) is list and type(given) is list and sample:
        return [merged(sample[0], it) for it in given]
    return given
