// What broke and what was fixed since the baseline.

const changeStatus = (change) => (change.regression ? "failed" : { fixed: "passed", "newly supported": "passed", "failed, now unsupported": "unsupported" }[change.move] ?? "known");

function changeCard(change) {
  return h("div.finding",
    h("div.line",
      badge(changeStatus(change), change.move),
      h("span.what", h("b", opLink(change.op)), ` on ${run.columns[change.column].title}`, change.kind && `: ${kindText(change.kind)}`),
      h("span.count", counted(change.count, "case")),
    ),
    h("div.body", facts([["Call", caseLink(change.example)], ["Before", h("code", change.before)], ["Now", h("code", change.after)]])),
  );
}

function drawChanges(chosen) {
  const found = run.comparison.changes.filter((change) =>
    allows(chosen.backend, run.columns[change.column].title) && mentions(chosen, change.move, change.example, change.before, change.after),
  );
  const titled = ([move, changes]) => section(`${move[0].toUpperCase()}${move.slice(1)} (${number(changes.length)})`, paged(changes, changeCard, 20));
  return found.length ? [...Map.groupBy(found, (change) => change.move)].map(titled) : empty("No change to show.");
}

async function changesView(chosen) {
  if (!run.comparison) return missing("This report was made without --baseline.");
  const pairs = run.columns.filter((column) => column.baseline).map((column) => `${column.baseline} → ${column.name} ${column.version}`);
  return [
    h("h1", "Changes since the baseline"),
    lead(run.comparison.counts),
    h("p.notes", [...pairs, ...run.comparison.notes].map((note) => h("span", note))),
    await filtered("changes", chosen, ["q", "backend"], drawChanges),
  ];
}
