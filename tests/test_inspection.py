import re

import numpy as np
import pytest

from zerodim_backends.adapter import Adapter, Setup
from zerodim_backends.inspection import started
from zerodim_cases.errors import UsageError

SOUND = {
    "imports": "import numpy as np",
    "calls": {"add": "np.add({0}, {1})", "sum": "np.sum({0}, axis={axis}, {kw}).real"},
    "array_type": np.ndarray,
    "version": "1",
    "tensor": lambda self, data: np.array(data),
    "numpy": lambda self, tensor: np.asarray(tensor),
}


def start(**members):
    return started(type("Mine", (Adapter,), SOUND | members | {"__module__": __name__}), Setup())


def test_a_sound_adapter_starts():
    assert start().version == "1"


@pytest.mark.parametrize(
    ("members", "said"),
    [
        ({"imports": "import no_such_library"}, "imports or definitions: ModuleNotFoundError"),
        ({"dtypes": ("float32", "f64")}, "'f64' is none of"),
        ({"refusals": "no kernel"}, "write ('no kernel',), with the comma"),
        ({"refusals": ("no kernel|",)}, "matches every error"),
        ({"refusals": ("no kernel (",)}, "is no regular expression"),
        ({"namespaces": ("lib",)}, "does not define 'lib'"),
        ({"dialect": "numpy"}, "dialect must be a Dialect"),
        ({"trace": lambda self: 3}, "trace() must be a str"),
        ({"view_source": "{0}[1"}, "view_source is not valid Python"),
        ({"calls": {"add": "np.plus"}}, "has no attribute 'plus'"),
        ({"calls": {"add": "np.add({0}, {2})"}}, "there is no operand {2}"),
        ({"calls": {"add": "np.add({2}, {rest})"}}, "there is no operand {2}"),
        ({"calls": {"add": "np.add({0}, {0})"}}, "it leaves out operand {1}"),
        ({"calls": {"add": "np.add({0}, {1}"}}, "it is not valid Python"),
        ({"tensor": lambda self, data: np.ascontiguousarray(data)}, "became shape (1,)"),
        ({"numpy": lambda self, tensor: tensor.ravel()}, "must keep shape ()"),
    ],
)
def test_a_mistake_is_named_with_its_place(members, said):
    with pytest.raises(UsageError, match=rf"Mine in .*test_inspection\.py.*{re.escape(said)}"):
        start(**members)
