#include "tensor.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

namespace zd {

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

long size_of(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1L, std::multiplies<>());
}

std::vector<Index> indices(const Shape& shape) {
  std::vector<Index> all(size_of(shape), Index(shape.size()));
  for (size_t flat = 0; flat < all.size(); ++flat)
    for (size_t axis = shape.size(), rest = flat; axis--; rest /= shape[axis])
      all[flat][axis] = rest % shape[axis];
  return all;
}

Tensor::Tensor(Shape shape_, Lane data_) : shape(std::move(shape_)), data(std::move(data_)) {
  require(size_of(shape) == size(), "the shape does not fit the number of elements");
}

long Tensor::offset(const Index& index) const {
  require(index.size() == shape.size(), "wrong number of indices");
  long flat = 0;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    const long at = index[axis] < 0 ? index[axis] + shape[axis] : index[axis];
    require(0 <= at && at < shape[axis], "index out of range");
    flat = flat * shape[axis] + at;
  }
  return flat;
}

const Num& Tensor::item() const {
  require(size() == 1, "expected exactly one element");
  return data[0];
}

Tensor tabulate(const Shape& shape, const std::function<Num(const Index&)>& element) {
  Lane data;
  for (const Index& index : indices(shape)) data.push_back(element(index));
  return {shape, std::move(data)};
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shapes(b, a);
  Shape shape = a;
  for (size_t axis = 0; axis < b.size(); ++axis) {
    long& extent = shape[a.size() - b.size() + axis];
    require(extent == b[axis] || extent == 1 || b[axis] == 1, "shapes do not broadcast");
    if (extent == 1) extent = b[axis];
  }
  return shape;
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  require(broadcast_shapes(x.shape, shape) == shape, "cannot broadcast to that shape");
  if (x.size() == 1) return {shape, Lane(size_of(shape), x.data[0])};
  return tabulate(shape, [&](const Index& index) {
    Index source(index.end() - x.rank(), index.end());
    for (long axis = 0; axis < x.rank(); ++axis) source[axis] %= x.shape[axis];
    return x[source];
  });
}

Tensor map(const Tensors& tensors, const std::function<Num(const Lane&)>& f) {
  Shape shape;
  for (const Tensor& x : tensors)
    if (x.rank()) shape = broadcast_shapes(shape, x.shape);
  Lane data(size_of(shape)), elements(tensors.size());
  for (size_t flat = 0; flat < data.size(); ++flat) {
    for (size_t k = 0; k < tensors.size(); ++k) {
      const Tensor& x = tensors[k];
      const bool direct = x.size() == 1 || x.shape == shape;
      elements[k] = direct ? x.data[flat % x.size()] : broadcast_to(x, shape).data[flat];
    }
    data[flat] = f(elements);
  }
  return {std::move(shape), std::move(data)};
}

long normalize_axis(long axis, long rank) {
  rank = std::max(rank, 1L);
  require(-rank <= axis && axis < rank, "axis out of range");
  return axis < 0 ? axis + rank : axis;
}

Tensor reduce(const Tensor& x, const std::vector<long>& axes, bool keepdims,
              const std::function<Num(const Lane&)>& f) {
  std::vector<bool> reduced(std::max(x.rank(), 1L));
  for (long axis : axes) {
    axis = normalize_axis(axis, x.rank());
    require(!reduced[axis], "repeated axis");
    reduced[axis] = true;
  }
  Shape kept, shape;
  for (long axis = 0; axis < x.rank(); ++axis) {
    kept.push_back(reduced[axis] ? 1 : x.shape[axis]);
    if (keepdims || !reduced[axis]) shape.push_back(kept.back());
  }
  if (size_of(kept) == 1) return {shape, {f(x.data)}};
  Tensor result(kept, Lane(size_of(kept)));
  std::vector<Lane> lanes(result.size());
  for (Index index : indices(x.shape)) {
    const Num& element = x[index];
    for (long axis = 0; axis < x.rank(); ++axis) index[axis] %= kept[axis];
    lanes[result.offset(index)].push_back(element);
  }
  std::transform(lanes.begin(), lanes.end(), result.data.begin(), f);
  return {shape, result.data};
}

Tensor map_lanes(const Tensor& x, long axis, const std::function<Lane(const Lane&)>& f) {
  axis = normalize_axis(axis, x.rank());
  if (x.rank() <= 1) {
    const Lane lane = f(x.data);
    const long length = lane.size();
    return {x.rank() == 0 && length == 1 ? Shape{} : Shape{length}, lane};
  }
  Shape starts = x.shape, shape = x.shape;
  starts[axis] = 1;
  std::vector<Lane> lanes;
  for (Index index : indices(starts)) {
    Lane lane;
    for (; index[axis] < x.shape[axis]; ++index[axis]) lane.push_back(x[index]);
    lanes.push_back(f(lane));
    shape[axis] = lanes.back().size();
  }
  const Tensor layout(starts, Lane(lanes.size()));
  return tabulate(shape, [&](Index index) {
    const long position = std::exchange(index[axis], 0);
    return lanes[layout.offset(index)][position];
  });
}

Tensor select(const Tensor& x, long axis, long position) {
  require(x.rank() > 0, "a 0-D tensor has no axis to select from");
  axis = normalize_axis(axis, x.rank());
  Shape shape = x.shape;
  shape.erase(shape.begin() + axis);
  return tabulate(shape, [&](Index index) {
    index.insert(index.begin() + axis, position);
    return x[index];
  });
}

namespace {

// Starts from the first element, not from an identity, so that a lone -0 stays -0.
Num fold(const Lane& lane, Num (*step)(const Num&, const Num&)) {
  require(!lane.empty(), "no elements to reduce");
  return std::accumulate(lane.begin() + 1, lane.end(), lane[0], step);
}

}  // namespace

// A backend may add or multiply in any order, so these two also leave in `span` the extremes that
// the worst order would reach.
Num sum(const Lane& lane) {
  if (lane.size() > 2) {
    Num up = 0.0, down = 0.0;
    for (const Num& x : lane) (x.re() > 0 ? up : down) = (x.re() > 0 ? up : down) + x;
  }
  return lane.empty() ? Num(0) : fold(lane, operator+);
}

Num prod(const Lane& lane) {
  if (lane.size() > 2) {
    Num large = 1.0, small = 1.0;
    for (const Num& x : lane)
      if (Num& side = std::abs(x.value) > 1 ? large : small; x) side = side * x;
  }
  return lane.empty() ? Num(1) : fold(lane, operator*);
}

Num mean(const Lane& lane) { return sum(lane) / lane.size(); }
Num max(const Lane& lane) { return fold(lane, maximum); }
Num min(const Lane& lane) { return fold(lane, minimum); }

Num logsumexp_around(const Lane& lane, const Num& top) {
  Num total = 0;
  for (const Num& x : lane) total = total + exp(x - top);
  return top + log(total);
}

Num logsumexp(const Lane& lane) {
  if (lane.empty()) return -kInf;
  const Num top = constant(real(max(lane)));
  return isfinite(top) ? logsumexp_around(lane, top) : top;
}

Num norm(const Lane& lane, Real p) {
  Lane sizes;
  for (const Num& x : lane) sizes.push_back(lift(abs(x), Kind::real));
  if (std::isinf(p)) return p > 0 ? max(sizes) : min(sizes);
  if (p > 0 && std::none_of(sizes.begin(), sizes.end(), [](const Num& x) { return bool(x); })) {
    // The origin is a kink: along any direction the norm grows by that direction's norm.
    Real slope = 0;
    for (const Num& size : sizes) slope += std::pow(size.tangent.real(), p);
    return Num(Real(0), std::pow(slope, 1 / p));
  }
  for (Num& size : sizes) size = p == 0 ? Num(bool(size)) : pow(size, p);
  return p == 0 ? sum(sizes) : pow(sum(sizes), 1 / p);
}

}  // namespace zd
