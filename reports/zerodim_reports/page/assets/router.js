// Every view is a function of the address.

const VIEWS = new Map([
  ["", { tab: "Overview", draw: overviewView }],
  ["matrix", { tab: "Matrix", draw: matrixView }],
  ["findings", { tab: "Findings", draw: findingsView, count: run.findings.length }],
  ["changes", { tab: run.comparison && "Changes", draw: changesView, count: run.comparison?.changes.length }],
  ["accuracy", { tab: "Accuracy", draw: accuracyView }],
  ["portability", { tab: "Portability", draw: portabilityView }],
  ["about", { tab: "About", draw: aboutView }],
  ["op", { under: "matrix", draw: opView }],
  ["case", { under: "matrix", draw: caseView }],
  ["finding", { under: "findings", draw: findingView }],
]);
const main = document.querySelector("main");
const missing = (why) => [h("h1", "Not in this report"), lead(why, " ", link("", {}, "Go to the overview."))];

async function show(event) {
  const { hash } = location;
  const [, name, query] = hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  const view = VIEWS.get(name) ?? { draw: () => missing("There is no such view.") };
  main.ariaBusy = "true";
  const content = await view.draw(Object.fromEntries(new URLSearchParams(query)));
  if (hash !== location.hash) return;
  const tab = ([key, each]) => each.tab && h("a",
    { href: address(key), "aria-current": key === (view.under ?? name) && "page" },
    each.tab,
    each.count > 0 && h("small", number(each.count)),
  );
  fill(document.querySelector("nav"), [...VIEWS].map(tab));
  // An incomplete run must not look whole on any view that a link leads to.
  const warning = name && run.shortfalls.length > 0 && h("p.warning", badge("failed", "incomplete"), " ", link("", {}, "Results are missing from this report."));
  fill(main, warning, content);
  document.title = `zerodim: ${main.querySelector("h1").textContent}`;
  main.ariaBusy = "false";
  if (event) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
}

addEventListener("hashchange", show);
addEventListener("keydown", (event) => {
  const search = document.querySelector("input[type=search]");
  if (event.key === "/" && search && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
document.getElementById("skip").addEventListener("click", () => main.focus());
document.getElementById("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
});
await show();
