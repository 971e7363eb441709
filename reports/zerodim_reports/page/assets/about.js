// How the run was made, what each backend declares, and what the numbers leave out.

function backendCard(column) {
  const lines = (items) => items.length > 0 && items.map((item) => h("p", item));
  return h("section.convention", h("h2", column.title), facts([
    ["Version", column.version],
    ["Device", column.device],
    ["Level", column.level],
    ...Object.entries(column.details),
    ["Note", lines(column.notes)],
    ["Flushes", column.flushes.length > 0 && `subnormals of ${column.flushes.join(", ")}`],
    ["Allowances", lines(column.allowances)],
  ]));
}

function aboutView() {
  const figures = {
    Cases: (column) => Object.values(column.counts).reduce((sum, count) => sum + count),
    Passed: (column) => column.counts.passed,
    "Passed as unspecified": (column) => column.unspecified,
    "Passed, values not judged": (column) => column.waived,
    "Gradients judged": (column) => column.gradientCases,
  };
  const rows = run.columns.map((column) => h("tr", h("th", { scope: "row" }, column.title), Object.values(figures).map((read) => h("td.number", number(read(column))))));
  return [
    h("h1", "About this run"),
    lead(`${run.extent}, seed ${run.seeds.join(", ")}, by zerodim ${run.zerodim.join(", ")}.`),
    section("What was judged",
      table("plain", ["Backend", Object.keys(figures).map((title) => h("th.number", { scope: "col" }, title))], h("tbody", rows)),
      h("p.notes",
        h("span", "In an unspecified case anything but a crash or a hang passes."),
        h("span", "Where values are not judged, shape, dtype and survival still are."),
      ),
    ),
    section("What this page holds", lead(
      `The counts cover every case. ${counted(run.embedded, "case")} can be opened on all backends: the example of each finding, change and convention, `,
      "each op's simplest case of every dtype and case family, and the cases that used most of their budget. All are in results.jsonl.gz, and ",
      h("code", "zerodim run --case"), " shows any one.",
    )),
    h("div.plots", run.columns.map(backendCard)),
  ];
}
