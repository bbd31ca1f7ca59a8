"""Several operations that run as one."""

import copy
from collections.abc import Callable, Sequence
from typing import Any, Self, overload

from warpix._arrays import HasShape, Layout, Operand
from warpix._channels import ChannelSteps
from warpix._color import ColorSteps
from warpix._errors import ArgumentError, Error, blame_step
from warpix._filters import FilterSteps
from warpix._kinds import adopt, is_lazy
from warpix._lazy import run_lazily
from warpix._resize import ResizeSteps
from warpix._runner import Runner
from warpix._steps import Arguments, kept_step
from warpix._warps import WarpSteps
from warpix._yuv import Yuv


def _sources(a: Any) -> list[Operand]:
    return list(map(adopt, a)) if isinstance(a, list | tuple) else [adopt(a)]


class Chain(ChannelSteps, ColorSteps, FilterSteps, ResizeSteps, WarpSteps):
    """Operations that run as one, with exactly the bytes that they give one after another.

    Each method takes the parameters of the function of its name, checks them, and returns a new
    chain with that step added. A chain can be pickled, and called from several threads at once.
    """

    def __init__(self) -> None:
        self._runner = Runner(())

    def __repr__(self) -> str:
        return f"<warpix.Chain: {', '.join(name for name, _ in self._runner.steps) or 'no steps'}>"

    def _then(
        self, name: str, arguments: Arguments, adapt: Callable[[Arguments], Arguments] = dict
    ) -> Self:
        steps = self._runner.steps
        try:
            step = kept_step(name, adapt(arguments))
        except Error as error:
            blame_step(error, len(steps))
            raise
        longer = copy.copy(self)
        longer._runner = Runner((*steps, step))
        return longer

    @overload
    def __call__(
        self,
        a: HasShape | Yuv,
        out: HasShape | None = None,
        *,
        layout: Layout | None = None,
        alpha: bool = False,
    ) -> Any: ...

    @overload
    def __call__(
        self,
        a: Sequence[HasShape],
        out: Sequence[HasShape] | None = None,
        *,
        layout: Layout | None = None,
        alpha: bool = False,
    ) -> list[Any]: ...

    def __call__(
        self, a: Any, out: Any = None, *, layout: Layout | None = None, alpha: bool = False
    ) -> Any:
        """Runs the steps on an image, a batch or a Dask array.

        A list of images, of any sizes and dtypes, gives a list, and `out` is then a list too.
        A Yuv reaches the first step as RGB, and `layout` is then the result's.
        """
        if isinstance(a, Yuv):
            if alpha:
                raise ArgumentError("a Yuv has no alpha: leave that out").about("alpha")
            return self._runner.run_yuv(a, out, layout)
        if is_lazy(a):
            return run_lazily(self._runner.steps, a, out, layout, bool(alpha), is_chain=True)
        if not isinstance(a, list | tuple):
            outs = None if out is None else [out]
            return self._runner.run([adopt(a)], outs, layout, bool(alpha))[0]
        if out is not None and len(out) != len(a):
            message = f"out has {len(out)} items: give one for each of the {len(a)} images"
            raise ArgumentError(message).about("out")
        outs = None if out is None else list(out)
        return self._runner.run(_sources(a), outs, layout, bool(alpha)) if a else []

    def describe(
        self, a: HasShape | Sequence[HasShape], *, layout: Layout | None = None, alpha: bool = False
    ) -> str:
        """Says how the chain would run on `a`: a line for each pass over memory.

        Steps that are fused share a line. The text is for people, and its wording may change.
        """
        sources = _sources(a)
        return self._runner.describe(sources, layout, bool(alpha)) if sources else ""
