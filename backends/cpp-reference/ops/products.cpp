#include <algorithm>

#include "../arrange.hpp"

namespace zd {
namespace {

// Sums over the last `count` axes of `a` and the first `count` of `b`.
Tensor contract(const Tensor& a, const Tensor& b, long count) {
  require(count <= a.rank() && count <= b.rank(), "an operand has too few axes");
  const Shape shared(b.shape.begin(), b.shape.begin() + count), rest(b.shape.begin() + count, b.shape.end());
  require(std::equal(shared.begin(), shared.end(), a.shape.end() - count), "the extents differ");
  Shape shape(a.shape.begin(), a.shape.end() - count);
  shape.insert(shape.end(), rest.begin(), rest.end());
  const long depth = size_of(shared), width = size_of(rest);
  Lane data;
  for (long at = 0; at < size_of(shape); ++at) {
    Lane terms;
    for (long k = 0; k < depth; ++k)
      terms.push_back(a.data[at / width * depth + k] * b.data[k * width + at % width]);
    data.push_back(sum(terms));
  }
  return {shape, data};
}

Tensor conjugated(const Tensor& x) { return map({x}, [](Xs xs) { return conj(xs[0]); }); }
bool has_scalar(C call) { return call[0].rank() == 0 || call[1].rank() == 0; }

Tensor vdot(C call) {
  require(!has_scalar(call) || call.flag("takes_scalars"), "vdot takes vectors");
  return contract(conjugated(flat(call[0])), flat(call[1]), 1);
}

Tensor vecdot(C call) {
  return reduce(map({conjugated(call[0]), call[1]}, prod), call.integers("axis"), false, sum);
}

Tensor kron(C call) {
  require(call[0].size() == 1 || call[1].size() == 1, "expected an operand of one element");
  return map(call.operands, prod);
}

Tensor multi_dot(C call) {
  Tensor result = call[0];
  for (size_t k = 1; k < call.operands.size(); ++k) result = contract(result, call[k], 1);
  return result;
}

Tensor cross(C call) {
  require(call[0].shape == Shape{3} && call[1].shape == Shape{3}, "cross takes vectors of three");
  Xs a = call[0].data, b = call[1].data;
  return tabulate({3}, [&](const Index& at) {
    const long j = (at[0] + 1) % 3, k = (at[0] + 2) % 3;
    return a[j] * b[k] - a[k] * b[j];
  });
}

void biased(const std::string& name, long left_rank, long right_rank) {
  single(name, [=](C call) {
    require(call[1].rank() == left_rank && call[2].rank() == right_rank, "a factor has the wrong rank");
    return map({call[0], contract(call[1], call[2], left_rank - 1)}, [&](Xs xs) {
      return call.number("beta") * xs[0] + call.number("alpha") * xs[1];
    });
  });
}

const Family products([] {
  single("dot", [](C call) { return contract(call[0], call[1], !call.flag("takes_scalars")); });
  single("vdot", vdot);
  single("inner", [](C call) { return contract(call[0], call[1], !has_scalar(call)); });
  single("outer", [](C call) { return contract(flat(call[0]), flat(call[1]), 0); });
  single("vecdot", vecdot);
  single("matmul", [](C call) { return contract(call[0], call[1], 1); });
  single("tensordot", [](C call) { return contract(call[0], call[1], call.integer("axes")); });
  single("kron", kron);
  single("multi_dot", multi_dot);
  single("cross", cross);
  biased("addmm", 2, 2);
  biased("addmv", 2, 1);
  biased("addr", 1, 1);
});

}  // namespace
}  // namespace zd
