#include "../registry.hpp"

namespace zd {
namespace {

// A bound is an attribute or a keyword operand. Where the two cross, the upper one wins.
Tensor clip(C call) {
  Tensor result = call[0];
  const auto bound = [&](const char* name, Num (*pick)(X, X)) {
    const Tensor* given = call.keyword(name);
    if (!given && !call.has(name)) return;
    const Tensor limit = given ? *given : Tensor(call.number(name));
    result = map({result, limit}, [&](Xs xs) { return pick(xs[0], xs[1]); });
  };
  bound("min", maximum);
  bound("max", minimum);
  return result;
}

Tensor add_n(C call) {
  for (const Tensor& x : call.operands) require(x.shape == call[0].shape, "the shapes differ");
  return map(call.operands, sum);
}

const Family multivariate([] {
  elementwise("where", [](Xs xs, C) { return xs[0] ? xs[1] : xs[2]; });
  single("clip", clip);
  elementwise("lerp", [](Xs xs, C) { return xs[0] + xs[2] * (xs[1] - xs[0]); });
  elementwise("addcmul", [](Xs xs, C c) { return xs[0] + c.number("value") * xs[1] * xs[2]; });
  elementwise("addcdiv", [](Xs xs, C c) { return xs[0] + c.number("value") * xs[1] / xs[2]; });
  single("add_n", add_n);
  elementwise("masked_fill", [](Xs xs, C) { return xs[1] ? xs[2] : xs[0]; });
});

}  // namespace
}  // namespace zd
