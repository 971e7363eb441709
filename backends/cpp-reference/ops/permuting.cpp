#include <algorithm>

#include "../arrange.hpp"

namespace zd {
namespace {

using Axes = std::vector<long>;

Tensor permute(const Tensor& x, Axes axes) {
  require(axes.size() == x.shape.size(), "the permutation must name every axis once");
  Shape shape;
  for (long& axis : axes) shape.push_back(x.shape[axis = real_axis(axis, x.rank())]);
  return tabulate(shape, [&](const Index& at) {
    Index source(at.size());
    for (size_t k = 0; k < at.size(); ++k) source[axes[k]] = at[k];
    return x[source];
  });
}

Axes existing_axes(C call, const std::string& name) {
  Axes axes = call.integers(name);
  for (long& axis : axes) axis = existing_axis(call, axis);
  return axes;
}

Tensor swapped(C call, long first, long second) {
  first = existing_axis(call, first), second = existing_axis(call, second);
  Axes axes = all_axes(call[0]);
  if (first != second) std::swap(axes[first], axes[second]);
  return permute(call[0], axes);
}

Tensor moveaxis(C call) {
  const Axes from = existing_axes(call, "source"), to = existing_axes(call, "destination");
  if (call[0].rank() == 0) return call[0];
  Axes axes(call[0].rank(), -1);
  for (size_t k = 0; k < from.size(); ++k) axes[to.at(k)] = from[k];
  for (long axis : all_axes(call[0]))
    if (!std::count(from.begin(), from.end(), axis))
      *std::find(axes.begin(), axes.end(), -1) = axis;
  return permute(call[0], axes);
}

Tensor reversed_axes(C call) {
  const Axes axes = all_axes(call[0]);
  return permute(call[0], {axes.rbegin(), axes.rend()});
}

Tensor flip(C call) {
  Tensor x = call[0];
  for (long axis : call.has("axis") ? existing_axes(call, "axis") : all_axes(x))
    x = map_lanes(x, axis, [](Xs lane) { return Lane(lane.rbegin(), lane.rend()); });
  return x;
}

Tensor roll(C call) {
  const Tensor& x = call[0];
  auto rolled = [&](Lane lane) {
    const long n = lane.size(), shift = call.integer("shift");
    if (n) std::rotate(lane.begin(), lane.end() - (shift % n + n) % n, lane.end());
    return lane;
  };
  if (!call.has("axis")) return {x.shape, rolled(x.data)};
  return map_lanes(x, real_axis(call.integer("axis"), x.rank()), rolled);
}

Tensor diagflat(C call) {
  const long k = call.integer("k"), n = call[0].size() + std::abs(k);
  return tabulate({n, n}, [&](const Index& at) {
    return at[1] - at[0] == k ? call[0].data[std::min(at[0], at[1])] : Num(0);
  });
}

const Tensor& matrix(C call) {
  require(call[0].rank() == 2, "the operand must be a matrix");
  return call[0];
}

Tensor diagonal(C call) {
  const Tensor& x = matrix(call);
  const long n = std::min(x.shape[0], x.shape[1]);
  return tabulate({n}, [&](const Index& at) { return x[{at[0], at[0]}]; });
}

// `side` is 1 for the upper triangle and -1 for the lower.
Tensor triangle(const Tensor& x, long side) {
  return tabulate(x.shape, [&](const Index& at) { return side * (at[1] - at[0]) < 0 ? 0 : x[at]; });
}

const Family permuting([] {
  single("permute_dims", [](C c) { return permute(c[0], c.integers("axes")); });
  single("swapaxes", [](C c) { return swapped(c, c.integer("axis1"), c.integer("axis2")); });
  single("matrix_transpose", [](C c) { return swapped(c, -1, c[0].rank() ? -2 : -1); });
  single("moveaxis", moveaxis);
  single("t", reversed_axes);
  single("flip", flip);
  single("roll", roll);
  single("diag", diagflat);  // the same below rank 2
  single("diagflat", diagflat);
  single("diagonal", diagonal);
  single("tril", [](C c) { return triangle(matrix(c), -1); });
  single("triu", [](C c) { return triangle(matrix(c), 1); });
});

}  // namespace
}  // namespace zd
