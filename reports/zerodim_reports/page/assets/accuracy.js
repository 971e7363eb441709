// Errors against their budgets. Both sides of the budget line are logarithmic.

const BUDGET_AT = 72;
const TICKS = [[0, "exact"], [0.1, "10%"], [1, "budget"], [1e6, "×10⁶"]];
const LANES = 3;

/** Where a share of the budget lies on the axis, in percent. */
function axisPosition(used) {
  if (!used) return 0;
  const decades = Math.log10(used);
  if (used <= 1) return BUDGET_AT + (Math.max(decades, -2) / 2) * (BUDGET_AT - 10);
  return BUDGET_AT + 3 + Math.min(decades / 6, 1) * (97 - BUDGET_AT);
}

function peakLabel(peak, column) {
  const error = peak.used ? `${ulpText(peak.ulps)} ULP ${budgetText(peak.ulps, peak.used)}`.trim() : "exact";
  const largest = peak.largest > peak.ulps ? `; ${ulpText(peak.largest)} ULP where the budget is wider` : "";
  return `${peak.op.name} in ${peak.dtype} on ${column.title}: ${error}${largest}`;
}

const peakAddress = (peak) => (peak.id ? address("case", { id: peak.id }) : address("op", { name: peak.op.name }));

function peakCell(peak, column, withDtype = false) {
  const label = peakLabel(peak, column);
  const over = peak.used > 1;
  const figure = peak.used ? [h("b", ulpText(peak.ulps)), ` ${budgetText(peak.ulps, peak.used)}`] : "exact";
  return h("td", h(over ? "a.meter.over" : "a.meter", { href: peakAddress(peak), title: label, "aria-label": label },
    h("span", over && glyph("failed"), figure, withDtype && peak.used > 0 && h("small", peak.dtype)),
    h("span.track", h("i", { style: `width:${axisPosition(peak.used)}%` })),
  ));
}

/** For one dtype, a line of dots for each backend, and a dot for each op. */
function stripPlot(dtype, columns, peaksByColumn) {
  const lines = columns.map((column) => {
    const peaks = peaksByColumn(column).filter((peak) => peak.dtype === dtype);
    // Dots that would cover each other are drawn once.
    const spots = new Map(peaks.map((peak) => [`left:${Math.round(axisPosition(peak.used))}%;top:${peak.used ? 25 + 25 * (peak.op.number % LANES) : 50}%`, peak]));
    const over = peaks.filter((peak) => peak.used > 1).length;
    const dot = ([style, peak]) => h(peak.used > 1 ? "a.dot.over" : "a.dot", { style, href: peakAddress(peak), title: peakLabel(peak, column), tabindex: -1 }, peak.used > 1 && STATUS.failed);
    return peaks.length > 0 && [h("span.name", column.title), h("div.strip", { "aria-hidden": "true" }, [...spots].map(dot)), h(over ? "span.over" : "span.none", `${over} over`)];
  });
  const axis = h("div.axis", { "aria-hidden": "true" }, TICKS.map(([used, text]) => h("span", { style: `left:${axisPosition(used)}%` }, text)));
  return lines.some(Boolean) && h("figure.plot", h("figcaption", dtype), h("div.strips", lines, h("span"), axis));
}

async function drawAccuracy(chosen) {
  const columns = chosenColumns(chosen);
  const wanted = (peak) => peak.gradient === (chosen.of === "gradients") && allows(chosen.dtype, peak.dtype);
  const all = await Promise.all(run.ops.filter((op) => chosenOp(chosen, op)).map(peaksOf));
  const rows = all.map((cells) => cells.map((peaks) => peaks.filter(wanted)));
  const worstOf = (peaks) => peaks.reduce((worst, peak) => (!worst || peak?.used > worst.used ? peak : worst), undefined);
  const ranked = rows
    .map((cells) => columns.map((column) => worstOf(cells[column.number])))
    .map((cells) => ({ cells, worst: worstOf(cells) }))
    .filter((row) => row.worst)
    .sort((a, b) => b.worst.used - a.worst.used);
  if (!ranked.length) return empty("No error was measured for these filters.");
  const dtypes = chosen.dtype ? [chosen.dtype] : run.dtypes.filter((dtype) => /float|complex/.test(dtype));
  const lines = ranked.map(({ cells, worst }) => h("tr",
    h("th", { scope: "row" }, opLink(worst.op.name)),
    cells.map((peak, k) => (peak ? peakCell(peak, columns[k], !chosen.dtype) : h("td", h("span.cell.none", "·")))),
  ));
  return [
    h("div.plots", dtypes.map((dtype) => stripPlot(dtype, columns, (column) => rows.flatMap((cells) => cells[column.number])))),
    section("By op, in ULP, the worst first", withArrowKeys(table("grid.errors", ["Op", columnHeads(columns)], h("tbody", lines)))),
  ];
}

async function accuracyView(chosen) {
  return [
    h("h1", "Accuracy"),
    lead(
      "Each dot is an op, at the case that used most of its budget. A budget is a few ULP, plus what the conditioning of that case explains. ",
      "A wrong NaN, infinity or sign of zero is no distance, and shows only among the ", link("findings", { kind: "value" }, "findings"), ".",
    ),
    await filtered("accuracy", chosen, ["q", "backend", "family", "dtype", "of"], drawAccuracy),
  ];
}
