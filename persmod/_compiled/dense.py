"""Dense elimination modulo a prime below 2**31. Row j of an array holds column j of its matrix.

Rows are padded to whole machine vectors, and sums are reduced only when they are read. The caller
picks int16 or int32 if no sum can overflow it. In int64, sums are kept below the square of p.
"""

from __future__ import annotations

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from persmod._compiled.jit import beat, callee, jit, leaf
from persmod._compiled.reduction import inverse_mod

_VECTOR_BYTES = 32


@intrinsic
def _add_vector(context: Any, target: Any, i: Any, c: Any, source: Any, j: Any, p: Any) -> Any:
    """Add `c` times one machine vector of `source` to one of `target`, at flat positions."""
    bits = target.dtype.bitwidth
    lane = ir.IntType(bits)
    vector = ir.VectorType(lane, 8 * _VECTOR_BYTES // bits)

    def build(target: Any, builder: Any, signature: Any, args: Any) -> Any:
        def pointer(k: int) -> Any:
            data = target.make_array(signature.args[k])(target, builder, args[k]).data
            return builder.bitcast(builder.gep(data, [args[k + 1]]), vector.as_pointer())

        def spread(value: Any) -> Any:
            first = builder.insert_element(vector(None), value, lane(0))
            everywhere = ir.VectorType(ir.IntType(32), vector.count)(None)
            return builder.shuffle_vector(first, first, everywhere)

        factors = [spread(builder.trunc(args[2], lane)), builder.load(pointer(3), align=1)]
        if bits == 64:  # known to be short, the factors multiply in one instruction
            factors = [builder.and_(factor, spread(lane(2**32 - 1))) for factor in factors]
        total = builder.add(builder.load(pointer(0), align=1), builder.mul(*factors))
        if bits == 64:
            less = builder.sub(total, spread(builder.mul(args[5], args[5])))
            total = builder.select(builder.icmp_signed("<", less, vector(None)), total, less)
        builder.store(total, pointer(0), align=1)

    index = numba.int64
    return numba.void(target, index, index, source, index, index), build


@leaf
def _add_row(
    target: np.ndarray, i: int, c: int, source: np.ndarray, j: int, n: int, p: int
) -> None:
    """Add `c` times row j of `source`, which is zero from entry `n` on, to row i of `target`."""
    for k in range(0, n, _VECTOR_BYTES // target.itemsize):
        to, at = i * target.shape[1] + k, j * source.shape[1] + k
        _add_vector(target, to, c, source, at, p)  # type: ignore[call-arg]


@leaf
def _residue(a: int, p: int) -> int:
    """`a % p` without a division. The estimate of the quotient is off by at most one."""
    rest = a - int(a * (1.0 / p)) * p
    rest += p if rest < 0 else 0
    return rest - p if rest >= p else rest


@callee
def _padded(count: int, length: int, like: np.ndarray) -> np.ndarray:
    lanes = _VECTOR_BYTES // like.itemsize
    return np.zeros((count, -(-length // lanes) * lanes), like.dtype)


@leaf
def _eliminate(
    columns: np.ndarray, height: int, steps: np.ndarray, lows: np.ndarray, p: int, pulse: np.ndarray
) -> None:
    """Go up the rows. Of the columns that end in one, the first is added to the others.

    Then column j has had `steps[j, i]` times column i added, and ends in row `lows[j]` or is -1.
    """
    lows[:] = -1
    start = 0
    for low in range(height - 1, -1, -1):
        first, factor = -1, 0
        while start < len(lows) and lows[start] >= 0:
            start += 1
        for j in range(start, len(lows)):
            if lows[j] >= 0:
                continue
            entry = _residue(columns[j, low], p)
            if first >= 0:
                steps[j, first] = scalar = _residue(entry * factor, p)
                _add_row(columns, j, scalar, columns, first, low, p)
            elif entry:
                first, factor, lows[j] = j, p - inverse_mod(entry, p), low
                for k in range(low + 1):
                    columns[j, k] = _residue(columns[j, k], p)
                columns[j, low + 1 :] = 0
        if beat(pulse, pulse[1]):
            return


@leaf
def _unwind(steps: np.ndarray, j: int, p: int) -> None:
    """Rewrite row j of `steps`, from multiples of reduced columns to those of the given ones."""
    for i in range(min(j, steps.shape[1]) - 1, -1, -1):
        steps[j, i] = scalar = _residue(steps[j, i], p)
        if scalar:
            _add_row(steps, j, scalar, steps, i, i, p)


@jit
def reduce_columns(
    given: np.ndarray, solved: int, p: int, pulse: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns, steps and lows of `_eliminate`, with the steps from row `solved` on unwound."""
    width, height = given.shape
    columns, steps = _padded(width, height, given), _padded(width, width, given)
    for j in range(width):
        for k in range(height):
            columns[j, k] = given[j, k]
    lows = np.empty(width, np.int64)
    _eliminate(columns, height, steps, lows, p, pulse)
    for j in range(solved, width):
        if beat(pulse, j):
            break
        _unwind(steps, j, p)
    return columns, steps, lows


@jit
def sweep_forward(
    maps: np.ndarray,
    dims: np.ndarray,
    bases: np.ndarray,
    bars: np.ndarray,
    relations: np.ndarray,
    p: int,
    pulse: np.ndarray,
) -> np.ndarray:
    """Push a basis through the `maps`, by the elder rule. Return (birth, death, place) by bar.

    The four long arrays hold one block after another. At each position, `bases` gets a vector for
    each of the living `bars`, eldest first. A bar that dies gets, from its place in `relations`
    on, the multiples of the bars then alive that cancel its image.
    """
    most = dims.max()
    arrow, images, steps = (
        _padded(most, most, maps),
        _padded(most, most, maps),
        _padded(most, most, maps),
    )
    lows, is_low = np.empty(most, np.int64), np.empty(most, np.bool_)
    found = np.empty((len(bars), 3), np.int64)
    map_at = basis_at = bars_at = relation_at = count = width = 0
    for position, height in enumerate(dims):
        next_basis, next_bar = basis_at + width * width, bars_at + width
        for j in range(width):
            source = maps[map_at + j * height :]
            for k in range(height):
                arrow[j, k] = source[k]
            arrow[j, height:], images[j], steps[j] = 0, 0, 0
        for j in range(width):
            vector = bases[basis_at + j * width :]
            for k in range(width):
                _add_row(images, j, vector[k], arrow, k, height, p)
        for j in range(width):
            for k in range(height):
                arrow[j, k] = _residue(images[j, k], p)
        _eliminate(images, height, steps, lows[:width], p, pulse)
        if beat(pulse, position):
            break
        alive = 0
        is_low[:] = False
        for j in range(width):
            bar = bars[bars_at + j]
            if lows[j] >= 0:
                vector = bases[next_basis + alive * height :]
                for k in range(height):
                    vector[k] = arrow[j, k]
                is_low[lows[j]], bars[next_bar + alive] = True, bar
                alive += 1
            else:
                _unwind(steps, j, p)
                for k in range(j):
                    relations[relation_at + k] = steps[j, k]
                found[bar, 1], found[bar, 2] = position, relation_at
                relation_at += width
        for k in range(height):
            if not is_low[k]:
                bases[next_basis + alive * height + k], bars[next_bar + alive] = 1, count
                found[count, 0], found[count, 1], found[count, 2] = position, len(dims), -1
                alive, count = alive + 1, count + 1
        map_at, basis_at, bars_at, width = map_at + width * height, next_basis, next_bar, height
    return found[:count]
