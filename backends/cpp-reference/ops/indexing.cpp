#include "../arrange.hpp"

namespace zd {
namespace {

// The last axis of the index holds coordinates into the leading axes of `x`.
Tensor gather_nd(const Tensor& x, const Tensor& index) {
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

Tensor take(const Tensor& x, const Tensor& index, C call) {
  if (!call.has("axis")) return pick(flat(x), 0, index);
  return pick(at_least(1, x), normalize_axis(call.integer("axis"), x.rank()), index);
}

// Below rank 2, which is as far as 0-D operands go, this is `take`.
Tensor take_along_axis(C call) {
  require(call[0].rank() < 2 && call[1].rank() < 2, "the ranks differ");
  return take(call[0], call[1], call);
}

Tensor index_select(C call) {
  const Tensor picked = take(call[0], call[1], call);
  return call[0].rank() ? picked : picked.item();
}

// The elements of `x` that the mask picks, once the two are broadcast together.
Tensor masked_select(const Tensor& x, const Tensor& mask) {
  Lane picked;
  map({x, mask}, [&](Xs pair) {
    if (pair[1]) picked.push_back(pair[0]);
    return 0;
  });
  return {{static_cast<long>(picked.size())}, picked};
}

Tensor slice(C call) {
  const long axis = real_axis(call.integer("axis"), call[0].rank());
  const long start = whole_number(call[1]), stop = whole_number(call[2]);
  const long step = call.operands.size() > 3 ? whole_number(call[3]) : 1;
  return pick(call[0], axis, slice_positions(call[0].shape[axis], start, stop, step));
}

Tensor narrow(C call) {
  const long axis = real_axis(call.integer("axis"), call[0].rank()), start = whole_number(call[1]);
  return pick(call[0], axis, range(start, start + call.integer("length")));
}

Tensor select_at(const Tensor& x, C call) {
  return select(x, call.integer("axis"), call.integer("index"));
}

Tensor put(C call, bool add = false) {
  return written(call[0], take(places(call[0]), call[1], call), call[2], add);
}

Tensor index_add(C call) {
  require(call[2].rank() == call[0].rank(), "the values must have the rank of x");
  return put(call, true);
}

Tensor fill(const Tensor& x, const Tensor& where, const Tensor& value) {
  require(value.rank() == 0, "the value must be 0-D");
  return written(x, where, broadcast_to(value, where.shape));
}

Tensor replace(const Tensor& x, const Tensor& where, const Tensor& values, bool add = false) {
  require(where.shape == values.shape, "the values do not fit the index");
  return written(x, where, values, add);
}

Tensor scatter(C call) {
  return replace(call[0], pick(places(call[0]), real_axis(0, call[0].rank()), call[1]), call[2]);
}

Tensor scatter_nd_add(const Tensor& x, const Tensor& index, const Tensor& updates) {
  return replace(x, gather_nd(places(x), index), updates, true);
}

Tensor masked_scatter(C call) {
  const Tensor where = masked_select(places(call[0]), broadcast_to(call[1], call[0].shape));
  return written(call[0], where, pick(flat(call[2]), 0, range(0, where.size())));
}

const Family reading([] {
  single("gather_nd", [](C c) { return gather_nd(c[0], c[1]); });
  single("take", [](C c) { return take(c[0], c[1], c); });
  single("take_along_axis", take_along_axis);
  single("index_select", index_select);
  single("select", [](C c) { return select_at(c[0], c); });
  single("masked_select", [](C c) { return masked_select(c[0], c[1]); });
  single("slice", slice);
  single("strided_slice", slice);
  single("narrow", narrow);
});

const Family writing([] {
  for (const char* name : {"put", "put_along_axis", "index_copy"})
    single(name, [](C c) { return put(c, c.has("reduce")); });
  single("scatter_add", [](C c) { return put(c, true); });
  single("index_add", [](Call c) {
    if (c.has("alpha"))
      for (Num& x : c.operands[2].data) x = x * c.number("alpha");
    return index_add(c);
  });
  single("index_fill", [](C c) { return fill(c[0], take(places(c[0]), c[1], c), c[2]); });
  single("fill", [](C c) { return fill(c[0], places(c[0]), c[1]); });
  single("scatter", scatter);
  single("scatter_nd_add", [](C c) { return scatter_nd_add(c[0], c[1], c[2]); });
  single("scatter_nd", [](C c) {
    return scatter_nd_add(broadcast_to(Num(0), c.integers("shape")), c[0], c[1]);
  });
  single("masked_scatter", masked_scatter);
  single("select_scatter", [](C c) { return replace(c[0], select_at(places(c[0]), c), c[1]); });
});

}  // namespace
}  // namespace zd
