// One case on all backends, side by side.

const shapeText = (shape) => `(${shape.join(", ")}${shape.length === 1 ? "," : ""})`;
const stacked = (tensors, draw) => (tensors ?? []).map((tensor) => h("div", h("code", draw(tensor))));
const spaced = (elements) => elements.replaceAll(",", ", ");
const HUGE = 1e38; // stands for anything larger
const budgetText = (ulps, used) => (used > 0 && ulps < HUGE ? `of ${ulpText(ulps / used)}` : "");
const ulpText = (ulps) => (ulps >= HUGE ? ">1e38" : ulps >= 1e4 ? ulps.toExponential(0).replace("+", "") : `${Number(ulps.toPrecision(ulps < 100 ? 2 : 3))}`);

function errorCell(error) {
  if (!error) return h("td.number.none", "·");
  const [ulps, used] = error;
  return h(used > 1 ? "td.number.failed" : "td.number", used > 1 && glyph("failed"), ulpText(ulps), h("small", budgetText(ulps, used)));
}

/** `extra` is a further column: its title, and its content for each backend that is to be shown. */
function sideBySide(observations, extra = null) {
  const gradients = observations.some((seen) => seen?.gradients);
  const heads = ["Backend", ...(extra ? [extra.title] : []), "Verdict", "Shape", "Dtype", "Value", "Error in ULP"];
  if (gradients) heads.push("Gradients", "Error in ULP");
  const width = gradients ? 6 : 4;
  const bodies = run.columns.filter((column) => !extra || extra.cells[column.number]).map((column) => {
    const seen = observations[column.number];
    const start = [h("th", { scope: "row" }, column.title), extra && h("td", extra.cells[column.number])];
    if (!seen) return h("tbody", h("tr", start, h("td.none", { colspan: width + 1 }, "not among its cases")));
    const wrong = (...kinds) => (kinds.includes(seen.kind) ? "td.wrong" : "td");
    const outcome = seen.results
      ? [
          h(wrong("shape"), stacked(seen.results, ([, shape, dtype]) => (dtype ? shapeText(shape) : ""))),
          h(wrong("dtype", "container"), stacked(seen.results, ([holder, , dtype]) => [dtype, holder !== "array" && h("small", holder)])),
          h(wrong("value", "aliasing"), stacked(seen.results, ([, , , elements]) => spaced(elements))),
          errorCell(seen.error),
          gradients && [
            h(wrong("grad_value", "grad_shape", "grad_dtype"), stacked(seen.gradients, ([holder, shape, dtype, elements]) => (dtype ? [spaced(elements), h("small", `${dtype} ${shapeText(shape)}`)] : holder))),
            errorCell(seen.gradientError),
          ],
        ]
      : h(seen.kind ? "td.wrong" : "td.none", { colspan: width }, h("code", seen.message ?? "an empty sequence"));
    const remarks = [
      seen.expected && h("div", `${kindText(seen.kind)}, ${CONTROLS[seen.rank0Only ?? null]}. Expected `, h("code", seen.expected)),
      seen.results && seen.message && h("div", seen.message),
      seen.trace && h("div", "ran ", h("code", seen.trace)),
    ].filter(Boolean);
    return h("tbody",
      h("tr", start, h("td", badge(seen.status, seen.unspecified ? "unspecified" : seen.status)), outcome),
      remarks.length > 0 && h("tr.remarks", h("td", { colspan: extra ? 3 : 2 }), h("td", { colspan: width }, remarks)),
    );
  });
  return table("plain.sides", heads, bodies);
}

async function caseView({ id = "" }) {
  const op = opsByName.get(id.split("(")[0]);
  if (!op) return missing(`This run has no case ${id}.`);
  const observations = await observationsOf(op, id);
  const failing = run.columns.filter((column) => observations?.[column.number]?.kind);
  const all = `zerodim run ${[...new Set(run.columns.map((column) => column.replay.replace(/^zerodim run | --case$/g, "")))].join(" ")} --case`;
  return [
    h("h1", callText(id)),
    lead("One case of ", opLink(op.name), " on every backend. The error is measured against the exact result, and shown with its budget."),
    observations ? sideBySide(observations) : empty("This page holds only a selection of the cases, and not this one. The command below shows it."),
    section("Replay", facts([
      ["All backends", copyable("replay command", replayCommand({ replay: all }, id))],
      ...failing.map((column) => [column.title, copyable(`replay command for ${column.title}`, replayCommand(column, id))]),
    ])),
  ];
}
