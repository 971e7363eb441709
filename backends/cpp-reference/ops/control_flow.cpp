#include "../registry.hpp"

namespace zd {
namespace {

Tensors while_loop(C call) {
  Tensor x = call[0];
  Num n = call[1].item();
  for (; n > 0; n = n - 1) x = map({x, x}, sum);
  return {x, n};
}

Tensor if_else(C call) {
  const bool holds = bool(call[0].item());
  return map({call[1], call[2]}, [&](Xs xs) { return holds ? xs[0] * xs[1] : xs[0] - xs[1]; });
}

const Family control_flow([] {
  multiple("while_loop", while_loop);
  single("if_else", if_else);
});

}  // namespace
}  // namespace zd
