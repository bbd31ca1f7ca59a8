"""Runs one operation from the arguments of its function.

A function passes its locals() to apply, and its method of Chain passes them to Steps._then. The
extension takes from them the names that the operation's descriptor lists.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numpy as np

from warpix import _core
from warpix._arrays import DTYPES, Array, Layout
from warpix._kinds import adopt, is_lazy
from warpix._lazy import run_lazily
from warpix._steps import Arguments, kept_step, needs_of, run_steps

Function = TypeVar("Function", bound=Callable[..., Any])


def _with_shortcut_for_numpy(general: Function) -> Function:
    make = np.empty, *(np.dtype(name) for name in DTYPES if name != "bfloat16")
    return cast(Function, partial(_core.apply, np.ndarray, make, general))


@_with_shortcut_for_numpy
def apply(
    name: str | None,
    a: Array,
    out: Array | None,
    layout: Layout | None,
    alpha: bool,
    arguments: Arguments,
) -> Array:
    """A name of None is a copy."""
    result: Array
    alpha = _core.as_flag("alpha", alpha)
    if is_lazy(a):
        steps = [kept_step(name, arguments)] if name else []
        result = run_lazily(steps, a, out, layout, alpha, is_chain=False)
    else:
        needs = needs_of(((name, arguments),) if name else ())
        outs = None if out is None else (out,)
        [result] = run_steps(
            _core.run_step, (name, arguments), needs, (adopt(a),), outs, layout, alpha
        )
    return result
