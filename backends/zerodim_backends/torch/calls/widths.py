"""What torch makes of floats of different widths, outside its elementwise arithmetic."""

from zerodim_cases.widths import FLOATING_COUNT, MIXED_WIDTHS

STANCES = (
    FLOATING_COUNT(
        "operand",
        "torch.ldexp: 'exponents, typically integers'. BinaryOps.cpp builds the polynomials with"
        " build_borrowing_binary_float_op, which promotes both operands.",
        only="ldexp polynomial",
    ),
    MIXED_WIDTHS(
        "promoted",
        "They are built on elementwise ops. inner of a scalar 'is equivalent to torch.mul'; dist is"
        " 'the p-norm of (input - other)'. block_diag, bucketize and isin call result_type.",
        only="gammainc gammaincc zeta inner dist pairwise_distance kl_div poisson_nll_loss"
        " polynomial margin_ranking_loss block_diag array_equal bucketize isin",
    ),
    MIXED_WIDTHS(
        "widest",
        "A 0-D operand gets axes first. kron: 'it is unsqueezed'; vstack: 'reshaped by atleast_2d';"
        " the losses call broadcast_tensors, and addr expands its bias.",
        only="kron hstack vstack dstack column_stack addr l1_loss mse_loss smooth_l1_loss",
    ),
    MIXED_WIDTHS(
        "first",
        "The result is the first operand with values written to it. fill_: 'Fills self tensor'.",
        only="fill full_like index_fill masked_fill pad select_scatter setitem",
    ),
    MIXED_WIDTHS(
        "first",
        "The target only holds labels, '1 or -1'. DistributionTemplates.h: normal's result has"
        " 'mean.options()'.",
        only="hinge_embedding_loss soft_margin_loss normal",
    ),
)
