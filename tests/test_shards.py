from collections import Counter

import pytest

from stored import command, verdicts
from zerodim.plan import make_plan


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_shards_are_disjoint_complete_and_balanced(count):
    def items(shard):
        plan = make_plan(backends=["numpy", "reference"], shard=shard)
        return [(backend.name, op) for backend, op in plan.items]

    shards = [items(f"{index}/{count}") for index in range(1, count + 1)]
    assert sorted(item for shard in shards for item in shard) == sorted(items("1/1"))
    for backend in ("numpy", "reference"):
        sizes = [Counter(name for name, _ in shard)[backend] for shard in shards]
        assert max(sizes) - min(sizes) <= 1


def test_merged_shards_equal_the_unsharded_run(zerodim, broken, tmp_path):
    options = ["run", "--backend", f"reference,{broken('RankLeak')}", "--op", "exp,sum,tanh"]
    options += ["--level", "smoke", "-n", "0"]
    whole = zerodim(*options)
    for index in (1, 2):
        seed = {"PYTHONHASHSEED": str(index)}
        zerodim(*options, "--shard", f"{index}/2", "--out", index, env=seed)
    merged = command("report", tmp_path / "2", tmp_path / "1", out=tmp_path / "merged")
    assert merged.status == whole.status == 1
    assert verdicts(merged.folder) == verdicts(whole.folder)
    for name in ("index.html", "summary.json", "summary.md"):
        assert (merged.folder / name).read_bytes() == (whole.folder / name).read_bytes()
