// Dense row-major tensors, and the ways to walk them.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "num.hpp"

namespace zd {

using Shape = std::vector<long>;
using Index = std::vector<long>;
using Lane = std::vector<Num>;

// Rejects the call: Python sees a ValueError.
void require(bool condition, const char* message);

long size_of(const Shape& shape);
std::vector<Index> indices(const Shape& shape);  // every index, in row-major order

struct Tensor {
  Shape shape;
  Lane data;

  Tensor(Num scalar = 0) : data{scalar} {}
  Tensor(Shape shape, Lane data);

  long rank() const { return static_cast<long>(shape.size()); }
  long size() const { return static_cast<long>(data.size()); }
  long offset(const Index& index) const;  // checks the bounds; a negative entry counts from the end
  const Num& operator[](const Index& index) const { return data[offset(index)]; }
  Num& operator[](const Index& index) { return data[offset(index)]; }
  const Num& item() const;  // the only element
};
using Tensors = std::vector<Tensor>;

Tensor tabulate(const Shape& shape, const std::function<Num(const Index&)>& element);
Shape broadcast_shapes(const Shape& a, const Shape& b);
Tensor broadcast_to(const Tensor& x, const Shape& shape);

// Broadcasts the tensors together, and applies `f` to each tuple of elements.
Tensor map(const Tensors& tensors, const std::function<Num(const Lane&)>& f);

// `axis` counted from the front. Rank 0 accepts 0 and -1, as the default dialect does.
long normalize_axis(long axis, long rank);

// Applies `f` to the elements along `axes`. No axes means that nothing is reduced.
Tensor reduce(const Tensor& x, const std::vector<long>& axes, bool keepdims,
              const std::function<Num(const Lane&)>& f);

// Replaces each lane along `axis` by `f(lane)`. Rank 0 is one lane of one element, and stays
// rank 0 if one element comes back.
Tensor map_lanes(const Tensor& x, long axis, const std::function<Lane(const Lane&)>& f);

// The slice at `position` along `axis`, without that axis.
Tensor select(const Tensor& x, long axis, long position);

Num sum(const Lane& lane);
Num prod(const Lane& lane);
Num mean(const Lane& lane);
Num max(const Lane& lane);
Num min(const Lane& lane);
Num logsumexp(const Lane& lane);
Num logsumexp_around(const Lane& lane, const Num& top);  // on the branch of `top`
Num norm(const Lane& lane, Real p);

}  // namespace zd
