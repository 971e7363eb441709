// Ops against backends, and the page of one op.

function matrixCell(slices, href, name, faded = false) {
  const counts = tally(slices ?? []);
  if (!counts.all) return h("td", h("span.cell.none", { title: `${name}: no such case was run` }, "·"));
  const status = ["failed", "known", "passed", "unsupported"].find((each) => counts[each]);
  const share = Math.floor((100 * counts.passed) / counts.all);
  const partly = status === "passed" && counts.unsupported > 0;
  const figure = partly ? `${share || "<1"}%` : status === "failed" || status === "known" ? number(counts[status]) : "";
  const rank0 = slices.some((slice) => slice.rank0Only && slice.status === status);
  const parts = Object.keys(STATUS).filter((each) => counts[each]).map((each) => `${number(counts[each])} ${each}`);
  const label = `${name}: ${parts.join(", ")}${counts.rank0 ? `; ${number(counts.rank0)} fail only at rank 0` : ""}`;
  const classes = `${status}${partly ? ".partly" : ""}${faded ? ".faded" : ""}`;
  return h("td", h(`a.cell.${classes}`, { href, title: label, "aria-label": label }, glyph(status), figure, rank0 && h("span.zero", "0-D")));
}

function matrixLegend() {
  const sample = (status, text, meaning) => h("span", h(`span.cell.${status}`, glyph(status.split(".")[0]), text), meaning);
  return h("p.legend",
    sample("passed", "", "all passed"),
    sample("passed.partly", "80%", "passed, the rest unsupported"),
    sample("failed", "3", "failed cases"),
    sample("known", "3", "known failures"),
    sample("unsupported", "", "unsupported"),
    h("span", h("span.zero", "0-D"), "some only at rank 0"),
  );
}

const gridClasses = (columns) => (columns.length > 9 ? "grid.tall.crowded" : "grid.tall");

function drawMatrix(chosen) {
  const columns = chosenColumns(chosen);
  const hits = (op, column) => op.cells[column.number]?.some((slice) => isHit(chosen, slice));
  const cell = (op, column) => matrixCell(
    op.cells[column.number]?.filter((slice) => inScope(chosen, slice)),
    address("op", { name: op.name, backend: column.title }),
    `${op.name} on ${column.title}`,
    !hits(op, column),
  );
  let shown = 0;
  const bodies = [...families].map(([family, all]) => {
    const ops = all.filter((op) => chosenOp(chosen, op) && columns.some((column) => hits(op, column)));
    shown += ops.length;
    return ops.length > 0 && h("tbody",
      h("tr.family", h("th", { scope: "rowgroup", colspan: columns.length + 1 }, h("span", family, h("small", counted(ops.length, "op"))))),
      ops.map((op) => h("tr", h("th", { scope: "row" }, opLink(op.name)), columns.map((column) => cell(op, column)))),
    );
  });
  if (!shown) return empty("No op matches these filters.");
  const head = h("th", { scope: "col" }, h("span", { role: "status" }, `${number(shown)} of ${counted(run.ops.length, "op")}`));
  return [matrixLegend(), withArrowKeys(table(gridClasses(columns), [head, columnHeads(columns)], bodies))];
}

async function matrixView(chosen) {
  const names = ["q", "backend", "family", "status", "kind", "dtype", "gradient", "rank0"];
  return [h("h1", "Ops by backend"), await filtered("matrix", chosen, names, drawMatrix)];
}

/** Rows of dtypes, for values and then for gradients. */
function dtypeRows(op, cell) {
  const slices = op.cells.flat().filter(Boolean);
  return [false, true].flatMap((gradient) => {
    const present = new Set(slices.filter((slice) => slice.gradient === gradient).map((slice) => slice.dtype));
    return [...run.dtypes, ""].filter((dtype) => present.has(dtype)).flatMap((dtype) => {
      const name = `${dtype || "no tensor"}${gradient ? " gradient" : ""}`;
      const cells = run.columns.map((column) => cell(column, (each) => each.dtype === dtype && each.gradient === gradient, name));
      const mark = (each) => each ?? h("td", h("span.cell.none", "·"));
      return cells.some(Boolean) ? [h("tr", h("th", { scope: "row" }, name), cells.map(mark))] : [];
    });
  });
}

function embeddedCases(detail) {
  const rows = detail.cases.map(([id, positions]) => h("tr",
    h("th", { scope: "row" }, caseLink(id)),
    positions.map((position) => {
      const status = detail.seen[position]?.status;
      return h("td", status ? h(`span.cell.${status}`, { role: "img", "aria-label": status }, glyph(status)) : h("span.cell.none", "·"));
    }),
  ));
  return withArrowKeys(table(`${gridClasses(run.columns)}.calls`, ["Case", columnHeads(run.columns)], h("tbody", rows)));
}

async function opView({ name, backend }) {
  const op = opsByName.get(name);
  if (!op) return missing(`This run has no op ${name ?? ""}.`);
  const [detail, peaks] = await Promise.all([detailOf(op), peaksOf(op)]);
  const columns = chosenColumns({ backend });
  const findings = run.findings.filter((finding) => finding.op === name && columns.includes(finding.backend));
  const heads = ["Dtype", columnHeads(run.columns)];
  const statuses = dtypeRows(op, (column, alike, row) => {
    const slices = op.cells[column.number]?.filter(alike);
    const finding = column.findings.find((each) => each.op === name && each.slices.some(alike));
    return slices?.length ? matrixCell(slices, finding && findingAddress(finding), `${row} on ${column.title}`) : null;
  });
  const errors = dtypeRows(op, (column, alike) => {
    const peak = peaks[column.number].find(alike);
    return peak && peakCell(peak, column);
  });
  const refusals = columns.flatMap((column) => detail.unsupported[column.number].map((reason) =>
    h("tr", h("th", { scope: "row" }, column.title), h("td.number", number(reason.count)), h("td.wide", h("code", reason.text))),
  ));
  return [
    h("h1", h("code", name), backend && ` on ${backend}`),
    lead("Family ", link("matrix", { family: op.family }, op.family), ". ", backend && link("op", { name }, "Show the findings of all backends.")),
    section("Findings", findings.length ? paged(findings, (finding) => findingCard(finding, findings.length === 1)) : empty("No case failed.")),
    section("By dtype", matrixLegend(), table(gridClasses(run.columns), heads, h("tbody", statuses))),
    errors.length > 0 && section("Worst error against its budget, in ULP", withArrowKeys(table("grid.errors", ["Dtype", columnHeads(run.columns)], h("tbody", errors)))),
    refusals.length > 0 && section("Commonest reasons for unsupported", table("plain", ["Backend", "Cases", "Reason"], h("tbody", refusals))),
    section("Cases in this page", embeddedCases(detail)),
  ];
}
