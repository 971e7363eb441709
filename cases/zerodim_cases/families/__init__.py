"""Case families: each turns an op's record into signatures, for every op that it fits."""

from zerodim_cases.families import calls, forms, operands

EAGER = (
    calls.plain,
    calls.layouts,
    calls.precisions,
    calls.coefficients,
    calls.zeros,
    calls.pairs,
    calls.refusals,
    operands.broadcasts,
    operands.lengths,
    operands.numbers,
    operands.operators,
    operands.mixed,
    operands.widths,
    operands.counts,
    operands.indices,
    operands.views,
    operands.twice,
    forms.in_place,
    forms.out,
    forms.write_through,
    forms.seeded,
    calls.boxed,
    forms.one_result,
    forms.one_gradient,
    operands.host,
)
