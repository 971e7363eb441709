// The matrices are at most 2 by 2 and well conditioned, so closed forms serve.
#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

long side(const Tensor& x) {
  require(x.rank() == 2 && x.shape[0] == x.shape[1], "expected a square matrix");
  return x.shape[0];
}

Num det(const Tensor& x);

Num cofactor(const Tensor& x, long row, long column) {
  const Num minor = det(tabulate({side(x) - 1, side(x) - 1}, [&](const Index& at) {
    return x[{at[0] + (at[0] >= row), at[1] + (at[1] >= column)}];
  }));
  return (row + column) % 2 ? -minor : minor;
}

Num det(const Tensor& x) {
  Lane terms;
  for (long k = 0; k < side(x); ++k) terms.push_back(x[{0, k}] * cofactor(x, 0, k));
  return terms.empty() ? Num(1.0) : sum(terms);
}

Tensor inverse(const Tensor& x) {
  const Num whole = det(x);
  return tabulate(x.shape, [&](const Index& at) { return cofactor(x, at[1], at[0]) / whole; });
}

Lane singular_values(const Tensor& x) {
  require(side(x) == 1 || side(x) == 2, "expected one or two rows");
  if (side(x) == 1) return {abs(x.item())};
  X a = x.data[0], b = x.data[1], c = x.data[2], d = x.data[3];
  const Num largest = (norm({a + d, b - c}, 2) + norm({a - d, b + c}, 2)) / 2;
  return {largest, largest ? abs(det(x)) / largest : largest};
}

Num matrix_norm(const Tensor& x, const Attr& order) {
  require(x.rank() == 2, "expected a matrix");
  if (order.text == "fro") return norm(x.data, 2);
  if (order.text == "nuc") return sum(singular_values(x));
  const Real p = order.numbers.at(0).re();
  const Lane sizes = std::fabs(p) == 2
                         ? singular_values(x)
                         : reduce(x, {std::isinf(p)}, false, [](Xs xs) { return norm(xs, 1); }).data;
  return p > 0 ? max(sizes) : min(sizes);
}

Num cond(C call) {
  const Attr& order = call.attr("p");
  if (order.text.empty() && abs(call.number("p")) == 2) {
    const Lane sizes = singular_values(call[0]);
    return call.number("p") > 0 ? max(sizes) / min(sizes) : min(sizes) / max(sizes);
  }
  return matrix_norm(call[0], order) * matrix_norm(inverse(call[0]), order);
}

Num matrix_rank(C call) {
  if (call.flag("takes_vectors")) return bool(norm(call[0].data, kInf));
  const Lane sizes = singular_values(call[0]);
  const Num least = call.has("rtol") ? call.number("rtol") * max(sizes) : Num(0);
  return std::count_if(sizes.begin(), sizes.end(), [&](X x) { return x.re() > least.re(); });
}

Num trace(C call) {
  require(call[0].rank() == 2, "expected a matrix");
  Lane diagonal;
  for (const Index& at : indices(call[0].shape))
    if (at[1] - at[0] == call.integer("offset")) diagonal.push_back(call[0][at]);
  return sum(diagonal);
}

Tensors slogdet(C call) {
  const Num whole = det(call[0]);
  const Num sign = Real((whole.re() > 0) - (whole.re() < 0)), logarithm = log(abs(whole));
  if (call.flag("stacked")) return {Tensor({2}, {sign, logarithm})};
  return {sign, logarithm};
}

Tensor cholesky(C call) {
  require(side(call[0]) == 1, "expected one row");
  return {call[0].shape, {sqrt(call[0].item())}};
}

Tensor solve(C call) {
  require(call[1].shape == Shape{side(call[0])}, "the right-hand side must be a matching vector");
  return reduce(map({inverse(call[0]), call[1]}, prod), {1}, false, sum);
}

Num dist(C call) {
  const Tensor gaps = map(call.operands, [](Xs xs) { return xs[0] - xs[1]; });
  const Num size = norm(gaps.data, call.number("p").re());
  return call.flag("singular_at_zero") && !size ? singular(size) : size;
}

const Family matrices([] {
  single("trace", trace);
  single("det", [](C call) { return det(call[0]); });
  multiple("slogdet", slogdet);
  single("logdet", [](C call) { return log(det(call[0])); });
  single("matrix_norm", [](C call) { return matrix_norm(call[0], call.attr("ord")); });
  single("cond", cond);
  single("matrix_rank", matrix_rank);
  single("inv", [](C call) { return inverse(call[0]); });
  single("cholesky", cholesky);
  single("solve", solve);
  single("dist", dist);
});

}  // namespace
}  // namespace zd
