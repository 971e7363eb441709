// The findings, worst first, and the page of one.

const findingKey = (finding) => ({
  backend: finding.backend.title,
  op: finding.op,
  kind: finding.kind,
  rank0: `${finding.rank0Only}`,
  status: finding.status,
});
const findingAddress = (finding) => address("finding", findingKey(finding));

function findingHead(finding) {
  const state = finding.state === "baseline" ? h("span.badge.failed.partly", glyph("failed"), "old") : badge(finding.status, finding.state);
  return [
    state,
    h("span.what", h("b", finding.op), ` on ${finding.backend.title}: ${kindText(finding.kind)}`),
    controlTag(finding.rank0Only),
    h("span.count", counted(finding.count, "case")),
  ];
}

function reasonText({ text, count, link: target }, several) {
  const source = /^https?:\/\//.test(target) ? h("a", { href: target, rel: "noreferrer" }, target) : target;
  return h("p", text, several && h("span.none", ` (${counted(count, "case")})`), " ", source);
}

async function findingBody(finding, alone = false) {
  const op = opsByName.get(finding.op);
  const { control, script, reasons } = (await detailOf(op)).evidence[finding.number];
  const seen = (await observationsOf(op, finding.example))[finding.column];
  const dtypes = run.dtypes.filter((dtype) => finding.slices.some((slice) => slice.dtype === dtype));
  const observed = seen?.message && !seen.results ? seen.message : finding.observed;
  return [
    facts([
      ["Call", caseLink(finding.example)],
      ["Expected", h("code.expected", seen?.expected ?? finding.expected)],
      ["Observed", [h("code.observed", observed), seen?.results && seen.message && h("p", seen.message)]],
      ["At rank 1", control ? h("code", control) : h("span.none", "This case has no control.")],
      ["Ran", seen?.trace && h("code", seen.trace)],
      ["Dtypes", dtypes.join(", ")],
      ["Known as", reasons.length > 0 && reasons.map((reason) => reasonText(reason, reasons.length > 1))],
      ["Replay", copyable("replay command", replayCommand(finding.backend, finding.example))],
      ["Script", script && copyable("standalone script", script)],
    ]),
    h("p.links",
      !alone && h("a", { href: findingAddress(finding) }, "Link to this finding"),
      link("case", { id: finding.example }, "This case on all backends"),
      link("op", { name: op.name }, `All about ${op.name}`),
    ),
  ];
}

function findingCard(finding, open = false) {
  const body = h("div.body");
  const ontoggle = async () => body.hasChildNodes() || fill(body, await findingBody(finding));
  const glimpse = h("span.glimpse", callText(finding.example), " → ", h("code", finding.observed));
  return h("details.finding", { open, ontoggle }, h("summary.line", findingHead(finding), glimpse), body);
}

function drawFindings(chosen) {
  const found = run.findings.filter((finding) =>
    allows(chosen.backend, finding.backend.title) &&
    allows(chosen.family, finding.family) &&
    allows(chosen.state, finding.state) &&
    finding.slices.some((slice) => isHit(chosen, slice)) &&
    mentions(chosen, finding.backend.title, finding.example, finding.kind, kindText(finding.kind), finding.observed, finding.reason),
  );
  if (!found.length) return empty(run.findings.length ? "No finding matches these filters." : "No case failed.");
  const order = "New ones come first, then those only at rank 0, then crashes and silently wrong results ahead of refusals.";
  return [
    h("p.legend", { role: "status" }, `${number(found.length)} of ${counted(run.findings.length, "finding")}. ${order}`),
    paged(found, (finding) => findingCard(finding, finding === found[0])),
  ];
}

async function findingsView(chosen) {
  const names = ["q", "backend", "family", "state", "kind", "dtype", "gradient", "rank0"];
  return [h("h1", "Findings"), await filtered("findings", chosen, names, drawFindings)];
}

async function findingView(wanted) {
  const finding = run.findings.find((each) => Object.entries(findingKey(each)).every(([key, value]) => wanted[key] === value));
  if (!finding) return missing("This run has no such finding.");
  const observations = await observationsOf(opsByName.get(finding.op), finding.example);
  return [
    h("h1", `${finding.op} on ${finding.backend.title}: ${kindText(finding.kind)}`),
    h("div.list", h("div.finding", h("div.line", findingHead(finding)), h("div.body", await findingBody(finding, true)))),
    section("The same case on all backends", sideBySide(observations)),
  ];
}
