#include "../arrange.hpp"

namespace zd {
namespace {

// Joins the operands along `axis`, after `prepare` has given each its shape.
Tensor join(C call, long axis, const std::function<Tensor(Tensor)>& prepare) {
  Tensors parts;
  for (const Tensor& x : call.operands) parts.push_back(prepare(x));
  Shape shape = parts[0].shape;
  axis = real_axis(axis, parts[0].rank());
  shape[axis] = 0;
  for (const Tensor& part : parts) {
    require(part.shape.size() == shape.size(), "the ranks differ");
    for (long k = 0; k < part.rank(); ++k)
      require(k == axis || part.shape[k] == shape[k], "the other extents differ");
    shape[axis] += part.shape[axis];
  }
  return tabulate(shape, [&](Index at) {
    auto part = parts.begin();
    for (; at[axis] >= part->shape[axis]; ++part) at[axis] -= part->shape[axis];
    return (*part)[at];
  });
}

Tensor stack(C call) {
  const long axis = call.integer("axis");
  return join(call, axis, [&](Tensor x) {
    x.shape.insert(x.shape.begin() + normalize_axis(axis, x.rank() + 1), 1);
    return x;
  });
}

Tensor raise_and_join(C call, long rank, long axis) {
  return join(call, axis, [rank](Tensor x) { return at_least(rank, x); });
}

Tensor concat(C call) {
  return call.has("axis") ? raise_and_join(call, 0, call.integer("axis")) : join(call, 0, flat);
}

Tensor as_column(Tensor x) { return x.rank() < 2 ? Tensor({x.size(), 1}, x.data) : x; }

Tensor block_diag(C call) {
  long width = 0, left = 0;
  for (const Tensor& x : call.operands) width += at_least(2, x).shape[1];
  return join(call, 0, [&](Tensor x) {
    x = at_least(2, x);
    const long before = left;
    left += x.shape[1];
    return map_lanes(x, 1, [&](Lane row) {
      row.insert(row.begin(), before, 0);
      row.resize(width);
      return row;
    });
  });
}

Tensors split(C call) {
  const Tensor& x = call[0];
  const long axis = real_axis(call.integer("axis"), x.rank()), count = call.integer("sections");
  require(x.shape[axis] % count == 0, "the sections are not equal");
  Tensors parts;
  for (long k = 0, length = x.shape[axis] / count; k < count; ++k)
    parts.push_back(pick(x, axis, range(k * length, (k + 1) * length)));
  return parts;
}

const Family joining([] {
  single("stack", stack);
  single("concat", concat);
  single("hstack", [](C c) { return raise_and_join(c, 1, c[0].rank() > 1); });
  single("vstack", [](C c) { return raise_and_join(c, 2, 0); });
  single("dstack", [](C c) { return raise_and_join(c, 3, 2); });
  single("column_stack", [](C c) { return join(c, 1, as_column); });
  single("block_diag", block_diag);
  multiple("split", split);
});

}  // namespace
}  // namespace zd
