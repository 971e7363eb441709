#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

Num isclose(Xs xs, C call) {
  X a = xs[0], b = xs[1];
  if (isnan(a) || isnan(b)) return isnan(a) && isnan(b) && call.flag("equal_nan");
  if (isinf(a) || isinf(b)) return a == b;
  return abs(a - b) <= call.number("atol") + call.number("rtol") * abs(b);
}

Tensor allclose(C call) {
  const Lane close = map(call.operands, [&](Xs xs) { return isclose(xs, call); }).data;
  return Num(std::all_of(close.begin(), close.end(), [](X x) { return bool(x); }));
}

Tensor array_equal(C call) {
  return Num(call[0].shape == call[1].shape && call[0].data == call[1].data);
}

const Family comparisons([] {
  binary("equal", [](X a, X b) { return Num(a == b); });
  binary("not_equal", [](X a, X b) { return Num(a != b); });
  binary("greater", [](X a, X b) { return Num(a > b); });
  binary("greater_equal", [](X a, X b) { return Num(a >= b); });
  binary("less", [](X a, X b) { return Num(a < b); });
  binary("less_equal", [](X a, X b) { return Num(a <= b); });
  binary("logical_and", [](X a, X b) { return Num(a && b); });
  binary("logical_or", [](X a, X b) { return Num(a || b); });
  binary("logical_xor", [](X a, X b) { return Num(bool(a) != bool(b)); });
  elementwise("isclose", isclose);
  single("allclose", allclose);
  single("array_equal", array_equal);
});

}  // namespace
}  // namespace zd
