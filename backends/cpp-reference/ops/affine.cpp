#include "../registry.hpp"

namespace zd {
namespace {

// The attribute as an integer beside an integer, so that the result stays exact.
Num beside(X x, C call, const char* name) {
  const Num number = call.number(name);
  return x.is_integer() ? Num(static_cast<Int>(number.re())) : number;
}

Num scale(X x, C call) {
  const Num factor = beside(x, call, "scale"), bias = beside(x, call, "bias");
  return call.flag("bias_after_scale") ? x * factor + bias : (x + bias) * factor;
}

const Family affine([] {
  unary("scale", scale);
  unary("increment", [](X x, C call) { return x + beside(x, call, "value"); });
  unary("stanh", [](X x, C call) {
    return call.number("scale_b") * tanh(call.number("scale_a") * x);
  });
});

}  // namespace
}  // namespace zd
