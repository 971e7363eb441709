#include "../registry.hpp"

namespace zd {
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

Lane log_softmax(Xs lane, C) {
  const Num top = constant(max(lane));
  Lane shifted;
  for (X x : lane) shifted.push_back(x - top);
  const Num total = logsumexp(shifted);
  for (Num& x : shifted) x = x - total;
  return shifted;
}

Lane softmax(Xs lane, C call) {
  Lane result = log_softmax(lane, call);
  for (Num& x : result) x = exp(x);
  return result;
}

const Family activations([] {
  unary("sigmoid", sigmoid);
  unary("relu", [](X x) { return maximum(x, 0); });
  unary("gelu", gelu);
  single("prelu", prelu);
  lanewise("softmax", softmax);
  lanewise("log_softmax", log_softmax);
});

}  // namespace
}  // namespace zd
