#include "../registry.hpp"

namespace zd {
namespace {

Tensor squeeze(C call) {
  const Tensor& x = call[0];
  std::vector<long> axes;
  for (long axis : call.axes(x))
    if (x.rank() == 0 || x.shape[normalize_axis(axis, x.rank())] == 1) axes.push_back(axis);
  return reduce(x, axes, false, [](Xs lane) { return lane[0]; });
}

Tensors unstack(C call) {
  const Tensor& x = call[0];
  require(x.rank() > 0, "a 0-D tensor has no axis to unstack");
  const long axis = normalize_axis(call.integer("axis"), x.rank());
  Tensors parts;
  for (long position = 0; position < x.shape[axis]; ++position)
    parts.push_back(select(x, axis, position));
  return parts;
}

Tensor data(C call) {
  require(call[0].shape == call.integers("shape"), "fed another shape than was declared");
  return call[0];
}

const Family manipulation([] {
  single("squeeze", squeeze);
  multiple("unbind", unstack);
  multiple("unstack", unstack);
  single("data", data);
});

}  // namespace
}  // namespace zd
