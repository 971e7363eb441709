"""The pytest plugin's entry. It loads in every project that has zerodim installed, so it imports
only pytest until `--pyargs zerodim` is asked for."""

import pytest

PLAN_KEY = "zerodim_plan"  # in xdist's workerinput


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("zerodim", "0-D conformance, with --pyargs zerodim")
    for name, metavar, about in [
        ("backend", "NAME", "a backend to run; may be repeated"),
        ("op", "NAME", "an op to run; may be repeated"),
        ("known", "FILE", "a file of known failures; may be repeated"),
        ("import", "MODULE", "a vendor's module that adds a device; may be repeated"),
        ("ops-from", "FILE", "a file or module whose OPS are your own ops; may be repeated"),
        ("fault", "NAME", "a fault to switch on in xpu-sim; may be repeated"),
    ]:
        group.addoption(f"--zd-{name}", action="append", default=[], metavar=metavar, help=about)
    group.addoption("--zd-level", metavar="LEVEL", help="smoke, standard (the default) or full")
    group.addoption("--zd-seed", type=int, metavar="N", help="the seed of the full level")
    group.addoption("--zd-timeout", type=float, metavar="SECONDS", help="the limit for one case")
    group.addoption("--zd-shard", metavar="I/N", help="run one of N parts")
    group.addoption("--zd-out", metavar="DIR", help="write the report to this folder")


def pytest_configure(config: pytest.Config) -> None:
    if hasattr(config, "workerinput"):
        if PLAN_KEY in config.workerinput:
            from zerodim.plugin.suite import Suite

            config.pluginmanager.register(Suite.from_json(config.workerinput[PLAN_KEY]))
    elif config.option.pyargs and "zerodim" in config.args and not config.option.help:
        from zerodim.plugin.controller import attach

        attach(config)
