import contextlib
import socket
import subprocess
import sys

import pytest

from stored import verdicts

# execnet's socket server, on a socket that is already bound so that there is no race for the port.
SERVER = """
import socket, sys
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("thread")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""
KNOWN = """
format = 1
backend = "faulty.py:RankLeak"
failure = [{ops = ["exp"], kinds = ["shape"], dtypes = ["float64"], reason = "So.", versions = "*"}]
"""


@pytest.fixture
def worker(tmp_path_factory):
    """Starts a socket worker on loopback, and gives its --tx and its own empty folder."""
    with contextlib.ExitStack() as stack:

        def start():
            home = tmp_path_factory.mktemp("worker")
            with socket.create_server(("127.0.0.1", 0)) as listener:
                arguments = [sys.executable, "-c", SERVER, str(listener.fileno())]
                server = subprocess.Popen(arguments, cwd=home, pass_fds=[listener.fileno()])
                stack.enter_context(server)
                stack.callback(server.kill)
                return f"socket=127.0.0.1:{listener.getsockname()[1]}//chdir={home}", home

        yield start


def test_socket_workers_give_the_results_of_a_local_run(zerodim, broken, worker, tmp_path):
    (tmp_path / "known.toml").write_text(KNOWN.replace("faulty.py:RankLeak", broken("RankLeak")))
    options = ["run", "--backend", broken("RankLeak"), "--op", "exp,sum,tanh,log"]
    options += ["--known", "known.toml"]
    zerodim(*options, "-n", "0", "--out", "local")
    (first, first_home), (second, second_home) = worker(), worker()
    (tmp_path / "zerodim").mkdir()  # a checkout, which xdist must not take for the tests
    run = zerodim(*options, "--tx", first, "--tx", second)
    assert run.status == 1, run.stderr
    assert verdicts(run.folder) == verdicts(tmp_path / "local")
    # The known failures reached the workers, and the results came back, through the sockets.
    assert {finding["known"] for finding in run.summary["findings"]} == {True, False}
    assert not [*first_home.rglob("*.gz"), *second_home.rglob("*.gz")]


def test_a_worker_that_cannot_be_reached_exits_2(zerodim):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        spec = f"socket=127.0.0.1:{deaf.getsockname()[1]}"
        run = zerodim("run", "--backend", "numpy", "--op", "exp", "--tx", spec)
    assert (run.status, run.summary["complete"]) == (2, False)
    assert "Cannot start the workers" in run.stderr
    assert "Traceback" not in run.stderr
