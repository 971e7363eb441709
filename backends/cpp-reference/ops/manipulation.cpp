#include "../arrange.hpp"

namespace zd {
namespace {

Tensor squeeze(C call) {
  const Tensor& x = call[0];
  std::vector<long> axes;
  for (long axis : call.axes(x))
    if (x.rank() == 0 || x.shape[normalize_axis(axis, x.rank())] == 1) axes.push_back(axis);
  return reduce(x, axes, false, [](Xs lane) { return lane[0]; });
}

Tensor data(C call) {
  require(call[0].shape == call.integers("shape"), "fed another shape than was declared");
  return call[0];
}

const Family manipulation([] {
  single("squeeze", squeeze);
  for (const char* name : {"unbind", "unstack"})
    multiple(name, [](C c) { return unstack(c[0], c.integer("axis")); });
  single("data", data);
});

}  // namespace
}  // namespace zd
