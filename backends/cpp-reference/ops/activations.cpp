#include "networks.hpp"

namespace zd::networks {
namespace {

Num gelu(X x, C call) {
  if (call.text("approximate") == "tanh")
    return x * sigmoid(2 * std::sqrt(2 / kPi) * (x + 0.044715L * x * x * x));
  return x * erfc(-x / std::sqrt(2.0L)) / 2;
}

// The slope is one number, or one for each channel along axis 1.
Tensor prelu(C call) {
  const Tensor &x = call[0], &slope = call[1];
  const long channels = x.rank() > 1 ? x.shape[1] : 1;
  require(slope.rank() <= 1 && (slope.size() == 1 || slope.size() == channels),
          "the slope does not match the channels");
  return tabulate(x.shape, [&](const Index& at) {
    return x[at] > 0 ? x[at] : x[at] * slope.data[slope.size() == 1 ? 0 : at[1]];
  });
}

Lane softmax(Xs lane, C) { return each(log_softmax(lane), [](X x) { return exp(x); }); }
Lane softmin(Xs lane, C call) { return softmax(each(lane, [](X x) { return -x; }), call); }

Num clamp(X x, X low, X high) { return minimum(maximum(x, low), high); }
Num leaky(X x, X slope) { return x > 0 ? x : x * slope; }
Num elu(X x, X alpha) { return x > 0 ? x : alpha * expm1(x); }

Num celu(X x, C call) {
  const Num alpha = call.number("alpha");
  return x > 0 ? x : alpha * expm1(x / alpha);
}

Num selu(X x) {
  return 1.0507009873554804934193349852946L * elu(x, 1.6732632423543772848170429916717L);
}

Num softplus(X x, C call) {
  const Num beta = call.number("beta");
  return x * beta > call.number("threshold") ? x : soft_relu(x * beta) / beta;
}

Num softshrink(X x, C call) {
  return x - clamp(x, -call.number("threshold"), call.number("threshold"));
}

Num tanhshrink(X x) {
  if (!(std::abs(x.value) < 1)) return x - tanh(x);
  // Lambert's continued fraction gives tanh(x) as x / (1 + tail), so nothing cancels.
  Num tail = 0;
  for (int n = 25; n > 1; n -= 2) tail = x * x / (n + tail);
  return x * tail / (1 + tail);
}

Num squareplus(X x, C call) {
  const Num b = call.number("b"), root = sqrt(x * x + b);
  return (x.re() < 0 ? b / (root - x) : x + root) / 2;
}

Tensor glu(C call) {
  const Tensor& x = call[0];
  require(x.rank() > 0, "glu needs an axis to split");
  return map_lanes(x, call.integer("axis"), [](Xs lane) {
    require(lane.size() % 2 == 0, "the axis does not split into halves");
    Lane gated(lane.size() / 2);
    for (size_t k = 0; k < gated.size(); ++k) gated[k] = lane[k] * sigmoid(lane[k + gated.size()]);
    return gated;
  });
}

const Family activations([] {
  unary("sigmoid", sigmoid);
  unary("relu", [](X x) { return maximum(x, 0); });
  unary("gelu", gelu);
  single("prelu", prelu);
  lanewise("softmax", softmax);
  lanewise("log_softmax", [](Xs lane, C) { return log_softmax(lane); });
  lanewise("softmin", softmin);
  unary("elu", [](X x, C call) { return elu(x, call.number("alpha")); });
  unary("celu", celu);
  unary("selu", selu);
  unary("leaky_relu", [](X x, C call) { return leaky(x, call.number("negative_slope")); });
  unary("rrelu", [](X x, C call) {
    return leaky(x, (call.number("lower") + call.number("upper")) / 2);
  });
  unary("relu6", [](X x) { return clamp(x, 0, 6); });
  unary("hardtanh", [](X x, C call) { return clamp(x, call.number("min"), call.number("max")); });
  unary("hardsigmoid", [](X x) { return clamp(x + 3, 0, 6) / 6; });
  unary("hardswish", [](X x) { return x * clamp(x + 3, 0, 6) / 6; });
  unary("hardshrink", [](X x, C call) {
    return abs(x) <= call.number("threshold") ? Num(0.0) : x;
  });
  unary("softshrink", softshrink);
  unary("tanhshrink", tanhshrink);
  unary("threshold", [](X x, C call) {
    return x <= call.number("threshold") ? call.number("value") : x;
  });
  unary("softplus", softplus);
  unary("log_sigmoid", [](X x) { return -soft_relu(-x); });
  unary("softsign", [](X x) { return x / (1 + abs(x)); });
  unary("silu", [](X x) { return x * sigmoid(x); });
  unary("mish", [](X x) { return x * tanh(soft_relu(x)); });
  unary("squareplus", squareplus);
  single("glu", glu);
});

}  // namespace
}  // namespace zd::networks
