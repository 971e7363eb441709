#include <algorithm>

#include "../arrange.hpp"

namespace zd {
namespace {

Tensors common_shape(C call) {
  Tensors extents;
  for (long extent : broadcast_shapes(call[0].shape, call[1].shape)) extents.push_back(Num(extent));
  return extents;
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

// The share of the pairs of a positive and a negative sample that are in order. A tie counts half.
Tensor auc(C call) {
  require(call[0].rank() == 2 && call[1].rank() > 0, "scores and labels must come in a batch");
  const Lane scores = select(call[0], 1, 1).data;
  const Lane& labels = call[1].data;
  Lane pairs;
  for (size_t p = 0; p < scores.size(); ++p)
    for (size_t n = 0; n < scores.size(); ++n)
      if (labels.at(p) && !labels.at(n))
        pairs.push_back(scores[p] > scores[n] ? 1.0 : scores[p] < scores[n] ? 0.0 : 0.5);
  return mean(pairs);
}

const Family graph_building([] {
  multiple("broadcast_shapes", common_shape);
  single("create_global_var",
         [](C c) { return broadcast_to(c.number("value"), c.integers("shape")); });
  single("sequence_pad", sequence_pad);
  single("auc", auc);
});

}  // namespace
}  // namespace zd
