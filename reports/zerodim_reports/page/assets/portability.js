// Each convention, the side that each backend took, and a call that shows the difference.

const OPS_NAMED = 4;

const opsOn = (side, column) => new Set(side.stands.filter((stand) => stand.column === column.number).flatMap((stand) => stand.ops));

function sideRow(convention, side) {
  const cells = run.columns.map((column) => {
    const ops = [...opsOn(side, column)];
    if (!ops.length) return h("td", h("span.cell.none", "·"));
    const partly = convention.sides.some((other) => other !== side && opsOn(other, column).size);
    const label = `${column.title} takes this side${partly ? ` for ${ops.join(", ")}` : ""}`;
    const which = partly && (ops.length === 1 ? ops[0] : counted(ops.length, "op"));
    return h("td", h("span.cell.taken", { role: "img", title: label, "aria-label": label }, partly ? `◐ ${which}` : "●"));
  });
  return h("tr", h("th", { scope: "row" }, h("b", side.name), h("small", side.outcome)), cells);
}

function sources(convention) {
  const rows = convention.sides.flatMap((side) =>
    [...Map.groupBy(side.stands, (stand) => stand.source)].map(([source, stands]) => {
      const ops = [...new Set(stands.flatMap((stand) => stand.ops))];
      return h("tr",
        h("th", { scope: "row" }, stands.map((stand) => run.columns[stand.column].title).join(", ")),
        h("td", side.name),
        h("td", ops.slice(0, OPS_NAMED).join(", "), ops.length > OPS_NAMED && ` and ${ops.length - OPS_NAMED} more`),
        h("td", source),
      );
    }),
  );
  return table("plain", ["Backends", "Side", "Ops", "Source"], h("tbody", rows));
}

function folded(title, draw, open = false) {
  const body = h("div");
  const ontoggle = async () => body.hasChildNodes() || fill(body, await draw());
  return h("details.fold", { open, ontoggle }, h("summary", title), body);
}

function conventionCard(convention) {
  const example = ({ op, case: id, sides }, k) => folded(
    callText(id),
    async () => [sideBySide(await observationsOf(opsByName.get(op), id), { title: "Side", cells: sides }), h("p.links", link("case", { id }, "Link to this case"))],
    k === 0 && convention.sides.length > 1,
  );
  return h("section.convention",
    h("h2", convention.question, " ", link("portability", { name: convention.name }, h("code", convention.name))),
    table(`${gridClasses(run.columns).replace(".tall", "")}.stances`, ["Side", columnHeads(run.columns)], h("tbody", convention.sides.map((side) => sideRow(convention, side)))),
    convention.examples.map(example),
    folded("Sources", () => sources(convention)),
  );
}

function drawPortability(chosen) {
  const found = run.conventions.filter((convention) =>
    allows(chosen.name, convention.name) &&
    (!chosen.divided || convention.sides.length > 1) &&
    mentions(chosen, convention.name, convention.question, convention.sides.map((side) => [side.name, side.outcome, side.stands.map((stand) => stand.ops)])),
  );
  return [
    chosen.name && h("p", link("portability", {}, "Show all conventions")),
    found.length ? found.map(conventionCard) : empty("No convention matches."),
  ];
}

async function portabilityView(chosen) {
  return [
    h("h1", "Portability"),
    lead("Where libraries differ on purpose. Each backend is judged by the side that it declares, so none of this is a failure, but code that moves between them will notice. Search for an op to see what affects it."),
    await filtered("portability", chosen, ["q", "divided"], drawPortability),
  ];
}
