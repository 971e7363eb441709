#include "../registry.hpp"

namespace zd {
namespace {

// The last axis of the index holds coordinates into the leading axes of `x`.
Tensor gather_nd(C call) {
  const Tensor &x = call[0], &index = call[1];
  require(index.rank() > 0 && index.shape.back() <= x.rank(), "too many coordinates");
  const long depth = index.shape.back(), batch = index.rank() - 1;
  Shape shape(index.shape.begin(), index.shape.end() - 1);
  shape.insert(shape.end(), x.shape.begin() + depth, x.shape.end());
  return tabulate(shape, [&](const Index& at) {
    Index source, entry(at.begin(), at.begin() + batch);
    for (entry.push_back(0); entry.back() < depth; ++entry.back())
      source.push_back(index[entry].whole);
    source.insert(source.end(), at.begin() + batch, at.end());
    return x[source];
  });
}

const Family indexing([] { single("gather_nd", gather_nd); });

}  // namespace
}  // namespace zd
