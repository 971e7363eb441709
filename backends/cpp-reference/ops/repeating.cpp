#include <algorithm>

#include "../arrange.hpp"

namespace zd {
namespace {

Tensor expand(C call) {
  const Shape shape = sizes(call, "shape");
  for (long extent : shape) require(extent >= 0, "a new axis needs an extent");
  return broadcast_to(call[0], shape);
}

Tensors broadcast_arrays(C call) {
  Tensors results;
  for (size_t k = 0; k < call.operands.size(); ++k)
    results.push_back(map(call.operands, [k](Xs xs) { return xs[k]; }));
  return results;
}

Tensors meshgrid(C call) {
  const bool swapped = call.text("indexing") == "xy" && call.operands.size() > 1;
  auto other = [&](size_t k) { return swapped && k < 2 ? 1 - k : k; };
  Shape shape;
  for (size_t k = 0; k < call.operands.size(); ++k) shape.push_back(call[other(k)].size());
  Tensors grids;
  for (size_t k = 0; k < shape.size(); ++k)
    grids.push_back(tabulate(shape, [&](const Index& at) { return call[k].data[at[other(k)]]; }));
  return grids;
}

Tensor sum_to_size(C call) {
  const Tensor& x = call[0];
  const Shape shape = call.integers("shape");
  require(broadcast_shapes(shape, x.shape) == x.shape, "the shape does not broadcast to that of x");
  std::vector<long> axes;
  for (long back = 1; back <= x.rank(); ++back)
    if (back > static_cast<long>(shape.size()) || shape.end()[-back] == 1) axes.push_back(-back);
  return {shape, reduce(x, axes, false, sum).data};
}

Tensor tile(C call) {
  Tensor x = call[0];
  const Shape counts = sizes(call, "repetitions");
  while (x.shape.size() < counts.size()) x.shape.insert(x.shape.begin(), 1);
  Shape shape = x.shape;
  for (size_t back = 1; back <= counts.size(); ++back)
    *(shape.end() - back) *= *(counts.end() - back);
  return tabulate(shape, [&](Index at) {
    for (long axis = 0; axis < x.rank(); ++axis) at[axis] %= x.shape[axis];
    return x[at];
  });
}

Tensor repeat(C call) {
  const long count = sizes(call, "repeats").at(0);
  const Tensor x = call.has("axis") ? at_least(1, call[0]) : flat(call[0]);
  const long axis = call.has("axis") ? existing_axis(call, call.integer("axis")) : 0;
  auto source = [count](const Index& at) { return at[0] / count; };
  return pick(x, axis, tabulate({x.shape[axis] * count}, source));
}

Tensor pad(C call) {
  const std::vector<long> widths = call.integers("widths");
  if (widths.empty()) return call[0];
  const long axis = existing_axis(call, -1);
  if (call[0].rank() == 0) return call[0];
  const Tensor* given = call.keyword("value");
  const Num value = given ? given->item() : 0;
  return map_lanes(call[0], axis, [&](Lane lane) {
    lane.insert(lane.begin(), widths.at(0), value);
    lane.insert(lane.end(), widths.at(1), value);
    return lane;
  });
}

Tensor sequence_pad(C call) {
  require(call[0].rank() > 0, "a 0-D tensor has no rows to cut into sequences");
  const std::vector<long> lengths = call.integers("lengths");
  Shape shape = call[0].shape;
  shape[0] = *std::max_element(lengths.begin(), lengths.end());
  shape.insert(shape.begin(), static_cast<long>(lengths.size()));
  return tabulate(shape, [&](const Index& at) {
    if (at[1] >= lengths[at[0]]) return call[1].item();
    Index source(at.begin() + 1, at.end());
    for (long earlier = 0; earlier < at[0]; ++earlier) source[0] += lengths[earlier];
    return call[0][source];
  });
}

const Family repeating([] {
  single("broadcast_to", expand);
  single("expand_as", [](C c) { return broadcast_to(c[0], c[1].shape); });
  multiple("broadcast_arrays", broadcast_arrays);
  multiple("meshgrid", meshgrid);
  single("sum_to_size", sum_to_size);
  single("tile", tile);
  single("repeat", repeat);
  single("pad", pad);
  single("sequence_pad", sequence_pad);
});

}  // namespace
}  // namespace zd
