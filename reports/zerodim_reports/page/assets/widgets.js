// The small parts that all views share. Text only ever reaches the page as text nodes.

const STATUS = {
  passed: "✓",
  known: "▲",
  failed: "✕",
  unsupported: "–",
};
const KINDS = {
  crash: "crashes the process",
  timeout: "hangs",
  memory: "bad memory access",
  aliasing: "wrong aliasing",
  value: "wrong value",
  grad_value: "wrong gradient",
  shape: "wrong shape",
  grad_shape: "wrong gradient shape",
  dtype: "wrong dtype",
  grad_dtype: "wrong gradient dtype",
  container: "wrong container",
  fallback: "silent fallback",
  not_raised: "accepts an invalid call",
  raised: "refuses a valid call",
};
const CONTROLS = { true: "only at rank 0", false: "at any rank", null: "other ranks unknown" };

/** An element: h("td.number", {title: "..."}, children...). Empty children are dropped. */
function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
    }
  }
  return fill(element, children);
}

function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

function address(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${query.size ? "?" : ""}${query}`;
}

const numberFormat = new Intl.NumberFormat("en");
const number = (count) => numberFormat.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const kindText = (kind) => KINDS[kind] ?? kind;
const link = (view, parameters, ...children) => h("a", { href: address(view, parameters) }, children);
const opLink = (name) => link("op", { name }, name);
const caseLink = (id) => link("case", { id }, callText(id));
const glyph = (status) => h("span.glyph", { "aria-hidden": "true" }, STATUS[status]);
const badge = (status, text = status) => h(`span.badge.${status}`, glyph(status), text);
const controlTag = (rank0Only) => h(rank0Only ? "span.tag.rank0" : "span.tag", CONTROLS[rank0Only ?? null]);
const empty = (text) => h("p.empty", text);
const lead = (...children) => h("p.lead", children);
const section = (title, ...children) => h("section", h("h2", title), children);
const facts = (pairs) => h("dl.facts", pairs.filter(([, value]) => value).map(([term, value]) => [h("dt", term), h("dd", value)]));
const columnHeads = (columns) => columns.map((column) => h("th.backend", { scope: "col", style: `--columns:${columns.length}` }, h("span", column.title)));

/** A table that scrolls sideways on a narrow screen. */
function table(classes, heads, ...bodies) {
  const head = h("thead", h("tr", heads.flat().map((each) => (each instanceof Node ? each : h("th", { scope: "col" }, each)))));
  return h("div.scroll", h(`table.${classes}`, head, bodies));
}

/** A case id as a call: `add(float32[],py.int)@1.5;2` reads add(float32[] 1.5, py.int 2). */
function callText(id) {
  const [, op, inside, form, row] = id.match(/^([^(@]*)\(([^@]*)\)([^@)]*)(?:@(.*))?$/s) ?? [];
  if (op === undefined) return h("code.call", id);
  const values = row ? row.split(";") : [];
  const parts = inside.split(/,(?![^([]*[)\]])/).map((part, k) => [
    k ? ", " : "",
    k < values.length ? [h("span.type", part), " ", h("b", values[k].includes(",") ? `[${values[k]}]` : values[k])] : part,
  ]);
  return h("code.call", op, "(", parts, ")", form && h("span.type", ` ${form.slice(1).replaceAll(/[_:]/g, " ")}`));
}

const replayCommand = (column, id) => `${column.replay} '${id.replaceAll("'", `'"'"'`)}'`;

function copyable(what, text) {
  const code = h("code", text);
  const button = h("button.copy", { type: "button", "aria-label": `Copy the ${what}`, onclick: copy }, "Copy");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    document.getElementById("said").textContent = `${button.textContent} the ${what}`;
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }
  return h("div.copyable", h("pre", code), button);
}

function statusBar(counts) {
  const parts = Object.keys(STATUS).filter((status) => counts[status]);
  const label = parts.map((status) => `${number(counts[status])} ${status}`).join(", ");
  return h("div.bar", { role: "img", "aria-label": label, title: label }, parts.map((status) => h(`i.${status}`, { style: `flex-grow:${counts[status]}` })));
}

/** A long list that is drawn a part at a time. */
function paged(items, draw, size = 100) {
  const holder = h("div.list");
  const more = h("button.more", { type: "button", onclick: extend });
  let shown = 0;
  function extend() {
    holder.append(...items.slice(shown, (shown += size)).map(draw));
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  extend();
  return [holder, more];
}

/** Makes a table of links one stop for Tab, with the arrow keys moving inside it. */
function withArrowKeys(wrapper) {
  const links = wrapper.querySelectorAll("tbody a");
  let current = links[0];
  for (const each of links) each.tabIndex = each === current ? 0 : -1;
  wrapper.addEventListener("keydown", (event) => {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? [];
    const cell = event.target.closest("td, th");
    if (down === undefined || !cell || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { rows } = cell.closest("table");
    let [y, x] = [cell.parentElement.rowIndex, cell.cellIndex];
    while (rows[(y += down)] && (x += right) >= 0 && x < rows[0].cells.length) {
      const next = rows[y].cells[x]?.querySelector("a");
      if (!next) continue;
      [current.tabIndex, next.tabIndex, current] = [-1, 0, next];
      return next.focus();
    }
  });
  return wrapper;
}
