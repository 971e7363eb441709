// The first screen: the verdict, the scores, and where the findings are.

const WORST_SHOWN = 8;

function whereNew() {
  const regressed = run.comparison?.changes.filter((change) => change.regression) ?? [];
  const culprits = [...run.findings.filter((finding) => finding.state === "new"), ...regressed];
  return [...Map.groupBy(culprits, (each) => run.columns[each.column])].map(([column, found]) => {
    const ops = [...new Set(found.map((each) => each.op))];
    const more = ops.length > WORST_SHOWN && ` and ${ops.length - WORST_SHOWN} more`;
    return h("li.where", h("b", column.title), ": ", ops.slice(0, WORST_SHOWN).map((op, k) => [k ? ", " : "", opLink(op)]), more);
  });
}

function verdict() {
  const known = run.findings.filter((finding) => finding.state === "known");
  const rank0 = known.filter((finding) => finding.rank0Only).length;
  const status = run.green ? "passed" : "failed";
  return h(`section.verdict.${status}`,
    glyph(status),
    h("div",
      h("h1", run.conclusion),
      h("p", `${run.extent}. `, known.length > 0 && [
        link("findings", { state: "known" }, counted(known.length, "known finding")), ", ",
        link("findings", { state: "known", rank0: "1" }, `${number(rank0)} only at rank 0`), ".",
      ]),
      h("ul",
        run.shortfalls.map((line) => h("li.problem", line)),
        run.stale.map((entry) => h("li", `Stale known failure: ${entry}`)),
        whereNew(),
        run.comparison && h("li", link("changes", {}, "Against the baseline"), `: ${run.comparison.counts}`),
      ),
    ),
  );
}

function scoreboard() {
  const notes = [...new Set(run.columns.flatMap((column) => column.notes))];
  const rows = run.columns.map((column) => {
    const { title: backend, counts, findings } = column;
    const fresh = findings.filter((finding) => finding.state === "new").length;
    const marks = column.notes.map((note) => notes.indexOf(note) + 1).join(",");
    const count = (status) => h(`td.number.${counts[status] ? status : "none"}`, counts[status] ? link("matrix", { backend, status }, number(counts[status])) : "0");
    return h("tr",
      h("th", { scope: "row" }, link("matrix", { backend }, backend), marks && h("sup", marks), h("small", `${column.version} · ${column.device}`)),
      h("td.findings-cell",
        fresh > 0 && link("findings", { backend, state: "new" }, badge("failed", `${number(fresh)} new`)),
        findings.length > fresh && link("findings", { backend }, badge("known", `${number(findings.length - fresh)} ${run.comparison ? "old" : "known"}`)),
        !findings.length && h("span.none", "none"),
      ),
      h("td.number.score", column.score),
      h("td.wide", statusBar(counts)),
      Object.keys(STATUS).map(count),
    );
  });
  const heads = Object.keys(STATUS).map((status) => h("th.number", { scope: "col" }, h(`i.swatch.${status}`), status));
  return h("section",
    table("scores", ["Backend", "Findings", h("th.number", { scope: "col" }, "Score"), "Cases", heads], h("tbody", rows)),
    h("p.notes",
      h("span", "The score is the share of all cases that passed. Unsupported ones stay in the denominator."),
      notes.map((note, k) => h("span", h("sup", `${k + 1}`), ` ${note}`)),
      run.leftOut.length > 0 && h("span", `Left out, as not installed: ${run.leftOut.join(", ")}.`),
    ),
  );
}

function familyMap() {
  const columns = run.columns.filter((column) => column.findings.length);
  const troubled = [...families.keys()].filter((family) => run.findings.some((finding) => finding.family === family));
  const rows = troubled.map((family) => h("tr",
    h("th", { scope: "row" }, link("matrix", { family }, family)),
    columns.map((column) => {
      const found = column.findings.filter((finding) => finding.family === family);
      const fresh = found.filter((finding) => finding.state === "new").length;
      const status = fresh ? "failed" : "known";
      const href = address("findings", { backend: column.title, family });
      const label = `${family} on ${column.title}: ${counted(found.length, "finding")}, ${fresh} new`;
      return h("td", found.length ? h(`a.cell.${status}`, { href, title: label, "aria-label": label }, glyph(status), number(fresh || found.length)) : h("span.cell.none", "·"));
    }),
  ));
  return withArrowKeys(table(columns.length > 5 ? "grid.crowded" : "grid", ["Family", columnHeads(columns)], h("tbody", rows)));
}

/** The worst findings, with one line for each op, so that one bug does not fill the list. */
function worstFindings() {
  const firsts = [...Map.groupBy(run.findings, (finding) => finding.op).values()].map(([first]) => first);
  const line = (finding) => h("a.line", { href: findingAddress(finding) }, findingHead(finding));
  return [h("div.list.compact", firsts.slice(0, WORST_SHOWN).map(line)), h("p", link("findings", {}, `All ${counted(run.findings.length, "finding")}`))];
}

function overviewView() {
  const lower = run.findings.length > 0 && h("div.halves", section("Worst first", worstFindings()), section("Findings by family", familyMap()));
  return [verdict(), run.columns.length > 0 && scoreboard(), lower];
}
