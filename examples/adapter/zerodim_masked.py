"""A backend for NumPy's masked arrays, with five ops to start from."""

from typing import Any

import numpy as np

from zerodim import Adapter, Dialect, DType, conventions


class Masked(Adapter):
    imports = "import numpy as np"
    calls = {  # noqa: RUF012
        "add": "np.ma.add({0}, {1})",
        "multiply": "np.ma.multiply({0}, {1})",
        "exp": "np.ma.exp({0})",
        "tanh": "np.ma.tanh({0})",
        "squeeze": "np.ma.squeeze({0})",
    }
    dtypes = (DType.FLOAT32, DType.FLOAT64)
    dialect = Dialect(conventions.RESULT_CONTAINER("array-or-scalar", "NumPy's array scalars."))
    array_type = (np.ndarray, np.generic)
    tensor_source = "np.ma.array({values}, dtype={dtype})"

    @property
    def version(self) -> str:
        return np.__version__

    def tensor(self, data: Any) -> Any:
        return np.ma.array(data)

    def numpy(self, tensor: Any) -> Any:
        return np.asarray(tensor)
