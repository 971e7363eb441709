import gzip
import json
import shutil

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stored import command, group, header, result, write
from zerodim_cases.errors import UsageError
from zerodim_reports import store
from zerodim_reports.records import FORMAT, Footer, Known, Side

RESULTS = [
    result("exp", sides=(Side("c", "Which?", "one", "This.", "A source.", (0,)),)),
    result("log", group("log"), group("log", "value", ["3"], known=Known("A bug."))),
    result("sin", group("sin", "unsupported")),
]
DOCUMENT = msgspec.json.encode([header(RESULTS), *RESULTS, Footer(len(RESULTS))])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("damaged"), *RESULTS)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return (write(tmp_path_factory.mktemp("whole"), *RESULTS) / store.RESULTS).read_bytes()


def report_on(folder, content):
    (folder / store.RESULTS).write_bytes(content)
    shutil.rmtree(folder / "out", ignore_errors=True)  # an unreadable input leaves it as it was
    return command("report", folder, out=folder / "out")


def packed(records):
    return gzip.compress("".join(json.dumps(each) + "\n" for each in records).encode())


def assert_not_green(run):
    assert run.status == 2
    assert store.RESULTS in run.stderr
    assert not (run.folder / "summary.json").exists() or not run.summary["complete"]


def test_what_was_written_is_read_back(folder, whole):
    assert report_on(folder, whole).status == 0
    assert list(store.read(folder)) == [header(RESULTS), *RESULTS, Footer(3)]
    assert list(map(json.loads, gzip.decompress(whole).splitlines())) == json.loads(DOCUMENT)


@settings(max_examples=25)
@given(st.data())
def test_a_cut_file_is_never_green(folder, whole, data):
    between_records = [k for k in range(len(whole)) if whole.startswith(b"\x1f\x8b\x08", k)]
    length = data.draw(st.integers(0, len(whole) - 1) | st.sampled_from(between_records))
    assert_not_green(report_on(folder, whole[:length]))


@settings(max_examples=30)
@given(st.data())
def test_a_flipped_bit_is_noticed_unless_it_changes_no_content(folder, whole, data):
    damaged = bytearray(whole)
    damaged[data.draw(st.integers(0, len(whole) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    run = report_on(folder, damaged)
    if run.status == 0:
        assert gzip.decompress(damaged) == gzip.decompress(whole)
    else:
        assert_not_green(run)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 4), max_size=7))
def test_lost_or_repeated_lines_are_never_green(folder, positions):
    if sorted(positions) != list(range(5)):
        assert_not_green(report_on(folder, packed(json.loads(DOCUMENT)[k] for k in positions)))


def fields(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from fields(node[key])


@settings(max_examples=80)
@given(st.data(), st.sampled_from([None, "", "AAAA", "failed", -1, 0, 10**30, [], [-1], {}]))
def test_a_wrong_field_gives_no_traceback(folder, data, junk):
    records = json.loads(DOCUMENT)
    places = list(fields(records))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = junk
    run = report_on(folder, packed(records))
    assert run.status == 2 or run.summary["backends"]


def test_a_newer_format_is_named(tmp_path):
    run = report_on(tmp_path, packed([{"format": FORMAT + 1}]))
    assert_not_green(run)
    assert "needs a newer zerodim" in run.stderr


def test_a_file_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    with (tmp_path / store.RESULTS).open("wb") as file:
        file.truncate(store.FILE_LIMIT + 1)
    monkeypatch.delattr(gzip, "open")
    with pytest.raises(UsageError, match="past the limits"):
        next(store.read(tmp_path))


def test_an_endless_line_is_refused_at_the_limit(tmp_path):
    unpacks_to_16_gib = gzip.compress(b" " * (1 << 20)) * (16 << 10)
    run = report_on(tmp_path, packed(json.loads(DOCUMENT)[:1]) + unpacks_to_16_gib)
    assert_not_green(run)
    assert "past the limits" in run.stderr
