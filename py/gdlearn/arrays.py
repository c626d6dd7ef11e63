"""Names for the array types that cross module borders."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]

if TYPE_CHECKING:
    Rows: TypeAlias = sparse.csr_array[Any, tuple[int, int]]
    Columns: TypeAlias = sparse.csc_array[Any]
else:
    Rows = sparse.csr_array
    Columns = sparse.csc_array


def distinct(rows: Ints) -> Ints:
    """`np.unique` by sorting, which is several times faster than its hashing."""
    ordered = np.sort(rows)
    first = np.ones(len(ordered), dtype=bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return ordered[first]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `range(start, start + length)` for each pair."""
    ends = np.cumsum(lengths, dtype=np.int64)
    result: Ints = np.repeat(starts - (ends - lengths), lengths)
    result += np.arange(len(result))
    return result
