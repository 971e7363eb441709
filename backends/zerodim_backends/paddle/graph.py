"""The source that runs a call as a static graph. It is run, and printed in standalone scripts.

Operands and results are NumPy arrays, in which uint16 holds the bits of bfloat16, as in Paddle.
"""

_ARRAY = """
def host_array(values, dtype):
    if dtype == "bfloat16":
        return np.asarray(np.array(values, "float32").view("uint32") >> 16, "uint16")
    return np.array(values, dtype)
"""

_MISMATCH = """
def mismatch(kind, message):
    return AssertionError(f"{kind}: {message}")
"""

_GRAPH = '''
class Graph:
    """The program of `call`, with a `static.data` for each array among the operands."""

    def __init__(self, call, operands, wrt=(), outputs=None, shape=None):
        self.program, self.scope = paddle.static.Program(), paddle.static.Scope()
        self.executor = paddle.static.Executor(paddle.CPUPlace())
        self.chosen, self.gradients, inputs = [], [], list(operands)
        startup = paddle.static.Program()
        with paddle.static.program_guard(self.program, startup):
            for k, x in enumerate(operands):
                if isinstance(x, np.ndarray):
                    declared = x.shape if shape is None else shape
                    inputs[k] = paddle.static.data(f"x{k}", list(declared), x.dtype.name)
                    inputs[k].stop_gradient = k not in wrt
            self.result = call(*inputs)
            if wrt:
                self.chosen = outputs(self.result)
                upstream = [
                    paddle.static.data(f"dy{k}", list(y.shape), y.dtype)
                    for k, y in enumerate(self.chosen)
                ]
                sources = [inputs[k] for k in wrt]
                self.gradients = paddle.static.gradients(self.chosen, sources, upstream)
        if startup.global_block().ops:
            self.executor.run(startup, scope=self.scope)

    def run(self, operands, upstream=()):
        """The result and the gradients."""
        feed = {f"x{k}": x for k, x in enumerate(operands) if isinstance(x, np.ndarray)}
        feed.update({f"dy{k}": x for k, x in enumerate(upstream)})
        many = isinstance(self.result, (tuple, list))
        results = list(self.result) if many else [self.result]
        wanted = [y for y in [*results, *self.gradients] if hasattr(y, "stop_gradient")]
        fetched = iter(self.executor.run(self.program, feed, wanted, scope=self.scope))
        results = [self.checked(y, fetched, "") for y in results]
        gradients = [self.checked(y, fetched, "grad_") for y in self.gradients]
        return results if many else results[0], gradients

    def checked(self, declared, fetched, prefix):
        """The next fetched array, which must be as the program declares it."""
        if not hasattr(declared, "stop_gradient"):
            return declared
        x, shape = next(fetched), tuple(declared.shape)
        if len(shape) != x.ndim or any(n not in (-1, m) for n, m in zip(shape, x.shape)):
            raise mismatch(prefix + "shape", f"declared as {shape}, fetched as {x.shape}")
        dtype = paddle.base.data_feeder.convert_dtype(declared.dtype)
        if dtype != x.dtype.name:
            raise mismatch(prefix + "dtype", f"declared as {dtype}, fetched as {x.dtype}")
        return x
'''

_GRADIENTS = """
def with_gradients(call, operands, wrt, outputs, seeds, shape=None):
    graph = Graph(call, operands, wrt, outputs, shape)
    chosen = outputs(graph.result)
    if any(-1 in y.shape for y in chosen):  # only a run tells the shape of the upstream gradient
        chosen = outputs(Graph(call, operands, shape=shape).run(operands)[0])
    return graph.run(operands, seeds(chosen))
"""

DEFINITIONS = {
    "host_array": _ARRAY,
    "mismatch": _MISMATCH,
    "Graph": _GRAPH,
    "with_gradients": _GRADIENTS,
}
