#include "../registry.hpp"

namespace zd {

static const Family predicates([] {
  unary("isfinite", [](X x) { return Num(isfinite(x)); });
  unary("isinf", [](X x) { return Num(isinf(x)); });
  unary("isnan", [](X x) { return Num(isnan(x)); });
  unary("isneginf", [](X x) { return Num(x.re() == -kInf); });
  unary("isposinf", [](X x) { return Num(x.re() == kInf); });
  unary("isreal", [](X x) { return Num(x.im() == 0); });
  unary("iscomplex", [](X x) { return Num(x.im() != 0); });
  unary("signbit", [](X x) { return Num(std::signbit(x.re())); });
  unary("logical_not", [](X x) { return Num(!x); });
  unary("bitwise_invert", [](X x, C call) { return call.flag("one_bit") ? Num(!x) : -1 - x; });
});

}  // namespace zd
