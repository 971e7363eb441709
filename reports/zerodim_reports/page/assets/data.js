// The data that content.py describes, unpacked on demand.

const unpacked = new Map();

function unpack(id) {
  if (!unpacked.has(id)) {
    const binary = atob(document.getElementById(id).textContent);
    const bytes = new Uint8Array(binary.length).map((_, k) => binary.charCodeAt(k));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(id, new Response(stream).json());
  }
  return unpacked.get(id);
}

const run = await unpack("index");
const opsByName = new Map(run.ops.map((op, number) => [op.name, Object.assign(op, { number })]));
const detailOf = (op) => unpack(`op-${op.number}`);
const families = Map.groupBy(run.ops.toSorted((a, b) => a.family.localeCompare(b.family, "en")), (op) => op.family);
run.columns.forEach((column, number) => Object.assign(column, { number, findings: [] }));

const toSlice = ([dtype, gradient, status, kind, rank0Only, count]) => ({ dtype, gradient, status, kind, rank0Only, count });
for (const op of run.ops) op.cells = op.cells.map((cell) => cell && cell.map(toSlice));

run.findings.forEach((finding, number) => {
  const op = opsByName.get(finding.op);
  const status = finding.state === "known" ? "known" : "failed";
  const slices = op.cells[finding.column].filter(
    (slice) => slice.status === status && slice.kind === finding.kind && slice.rank0Only === finding.rank0Only,
  );
  const backend = run.columns[finding.column];
  Object.assign(finding, { number, status, slices, backend, family: op.family });
  backend.findings.push(finding);
});

async function peaksOf(op) {
  const toPeak = ([dtype, gradient, ulps, used, largest, id]) => ({ op, dtype, gradient, ulps, used, largest, id });
  return (await unpack("peaks"))[op.number].map((peaks) => peaks.map(toPeak));
}

/** For each column what it did in a case, or null if the page does not hold that case. */
async function observationsOf(op, id) {
  const detail = await detailOf(op);
  const found = detail.cases.find(([each]) => each === id);
  return found ? found[1].map((position) => detail.seen[position]) : null;
}

function tally(slices) {
  const counts = { passed: 0, known: 0, failed: 0, unsupported: 0, all: 0, rank0: 0 };
  for (const slice of slices) {
    counts[slice.status] += slice.count;
    counts.all += slice.count;
    if (slice.rank0Only) counts.rank0 += slice.count;
  }
  return counts;
}
