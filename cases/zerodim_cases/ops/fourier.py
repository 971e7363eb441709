"""Fourier transforms and their shifts. Those over every axis have none to work on at rank 0."""

from functools import partial

from zerodim_cases import promotion
from zerodim_cases.accuracy import EXACT
from zerodim_cases.dtypes import ALL, COMPLEX, FLOAT32, FLOAT64, INT32, INT64, Shape
from zerodim_cases.op import OMIT, Each, Op, on
from zerodim_cases.operands import ORDINARY
from zerodim_cases.query import Query
from zerodim_cases.shapes import real_axis

_REAL = (FLOAT32, FLOAT64, INT32, INT64)


def _spectrum(q: Query) -> Shape:
    real_axis(q.attrs["axis"], len(q.shape))
    return (q.attrs.get("n", q.shape[0]),)


def _over_axes(q: Query) -> Shape:
    for axis in q.attrs.get("axes", ()):
        real_axis(axis, len(q.shape))
    return q.shape


_EVERY_AXIS = on((), axes=Each(OMIT, (), (0,), (-1,)))

transform = partial(
    Op, family="fft", dtypes=_REAL + COMPLEX, dtype=lambda q: promotion.floating(q).complex
)
along_one = partial(
    transform,
    layouts=(*on((2,), n=3), *on((), n=Each(OMIT, 1)), *on((), axis=0)),
    inputs=(ORDINARY,),
    defaults={"axis": -1},
    shape=_spectrum,
)
shift = partial(Op, family="fft", layouts=_EVERY_AXIS, dtypes=ALL, shape=_over_axes, accuracy=EXACT)

OPS = (
    along_one("fft"),
    along_one("ifft"),
    along_one("rfft", dtypes=_REAL, shape=lambda q: (_spectrum(q)[0] // 2 + 1,)),
    transform("fftn", layouts=_EVERY_AXIS, shape=_over_axes),
    transform("ifftn", layouts=_EVERY_AXIS, shape=_over_axes),
    shift("fftshift"),
    shift("ifftshift"),
)
