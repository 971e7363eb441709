#include <algorithm>

#include "../arrange.hpp"

namespace zd {
namespace {

Tensor reshape(C call) {
  Shape shape = sizes(call, "shape");
  require(std::count(shape.begin(), shape.end(), -1) < 2, "only one extent can be inferred");
  const long given = -size_of(shape);
  for (long& extent : shape)
    if (extent == -1) extent = call[0].size() / given;
  return {shape, call[0].data};
}

Tensor flatten(C call) {
  Tensor x = at_least(1, call[0]);
  const auto first = x.shape.begin() + normalize_axis(call.integer("start_axis"), x.rank());
  const auto last = x.shape.begin() + normalize_axis(call.integer("stop_axis"), x.rank()) + 1;
  *first = size_of(Shape(first, last));
  x.shape.erase(first + 1, last);
  return x;
}

Tensor expand_dims(C call) {
  Tensor x = call[0];
  std::vector<long> axes = call.integers("axis");
  for (long& axis : axes) axis = normalize_axis(axis, x.rank() + axes.size());
  std::sort(axes.begin(), axes.end());
  for (long axis : axes) x.shape.insert(x.shape.begin() + axis, 1);
  return x;
}

Tensor as_strided(C call) {
  const std::vector<long> strides = call.integers("strides");
  return tabulate(call.integers("shape"), [&](const Index& at) {
    long flat = 0;
    for (size_t axis = 0; axis < at.size(); ++axis) flat += at[axis] * strides.at(axis);
    require(flat < call[0].size(), "the view reaches past the last element");
    return call[0].data[flat];
  });
}

Tensor unfold(C call) {
  const Tensor x = at_least(1, call[0]);
  const long axis = normalize_axis(call.integer("axis"), x.rank());
  const long size = call.integer("size"), step = call.integer("step");
  require(size <= x.shape[axis], "the window is longer than the axis");
  if (call[0].rank() == 0) return pick(x, 0, range(0, size));
  Shape shape = x.shape;
  shape[axis] = (shape[axis] - size) / step + 1;
  shape.push_back(size);
  return tabulate(shape, [&](Index at) {
    at[axis] = at[axis] * step + at.back();
    at.pop_back();
    return x[at];
  });
}

Tensor as_real(C call) {
  Tensor parts(call[0].shape, call[0].data);
  parts.shape.push_back(2);
  parts.data.clear();
  for (X z : call[0].data) parts.data.insert(parts.data.end(), {real(z), imag(z)});
  return parts;
}

Tensor as_complex(C call) {
  const Tensor& x = call[0];
  require(x.rank() > 0 && x.shape.back() == 2, "there is no last axis of length 2");
  return reduce(x, {-1}, false, [](Xs pair) { return complex(pair[0], pair[1]); });
}

const Family reshaping([] {
  single("reshape", reshape);
  single("flatten", flatten);
  single("expand_dims", expand_dims);
  for (long rank : {1, 2, 3})
    single("atleast_" + std::to_string(rank) + "d", [rank](C c) { return at_least(rank, c[0]); });
  for (const char* name : {"clone", "contiguous"}) single(name, [](C c) { return c[0]; });
  single("as_strided", as_strided);
  single("unfold", unfold);
  single("as_real", as_real);
  single("as_complex", as_complex);
});

}  // namespace
}  // namespace zd
