// Filters live in the address, so that every filtered view has a link.

const same = (values) => values.map((value) => [value, value]);
const CHOICES = {
  backend: ["Backend", "all", same(run.columns.map((column) => column.title))],
  family: ["Family", "all", same([...families.keys()])],
  status: ["Status", "any", [["failing", "failed or known"], ...same(Object.keys(STATUS))]],
  state: ["Status", "any", [["new", "new"], ["known", "known"], ...(run.comparison ? [["baseline", "as in the baseline"]] : [])]],
  kind: ["Kind", "any", run.kinds.map((kind) => [kind, kindText(kind)])],
  dtype: ["Dtype", "any", same(run.dtypes)],
  of: ["Error of", "values", [["gradients", "gradients"]]],
};
const SWITCHES = { gradient: "Gradients", rank0: "Only at rank 0", divided: "Only where backends differ" };

/** A form of the named filters, and under it whatever `draw` makes of them. */
async function filtered(view, chosen, names, draw) {
  const output = h("div.output");
  const redraw = async () => fill(output, await draw(chosen));
  let pending;
  function change(name, value) {
    chosen[name] = value;
    history.replaceState(null, "", address(view, chosen));
    // A large matrix takes longer to draw than a key to type.
    clearTimeout(pending);
    pending = setTimeout(redraw, name === "q" ? 150 : 0);
  }
  function control(name) {
    const oninput = ({ target }) => change(name, name in SWITCHES ? target.checked && "1" : target.value);
    if (name in SWITCHES) return h("label.switch", h("input", { type: "checkbox", name, checked: !!chosen[name], oninput }), SWITCHES[name]);
    if (name === "q") return h("label.search", h("span", "Search ", h("kbd", "/")), h("input", { type: "search", name, value: chosen.q, autocomplete: "off", oninput }));
    const [label, any, options] = CHOICES[name];
    const option = ([value, text]) => h("option", { value, selected: value === chosen[name] }, text);
    return h("label", h("span", label), h("select", { name, oninput }, [["", any], ...options].map(option)));
  }
  await redraw();
  return [h("form.filters", { role: "search", onsubmit: (event) => event.preventDefault() }, names.map(control)), output];
}

function mentions(chosen, ...texts) {
  const text = texts.join(" ").toLowerCase();
  return (chosen.q ?? "").toLowerCase().split(/\s+/).every((word) => text.includes(word));
}

const allows = (wanted, value) => !wanted || wanted === value;
const chosenColumns = (chosen) => run.columns.filter((column) => allows(chosen.backend, column.title));
const chosenOp = (chosen, op) => allows(chosen.family, op.family) && mentions(chosen, op.name, op.family);
const inScope = (chosen, slice) => allows(chosen.dtype, slice.dtype) && (!chosen.gradient || slice.gradient);

function isHit(chosen, slice) {
  const status = chosen.status === "failing" ? slice.kind : allows(chosen.status, slice.status);
  return inScope(chosen, slice) && status && allows(chosen.kind, slice.kind) && (!chosen.rank0 || slice.rank0Only);
}
