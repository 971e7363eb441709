#include "../registry.hpp"

namespace zd {

static const Family elementary([] {
  unary("abs", abs);
  unary("exp", exp);
  unary("log", log);
  unary("sqrt", sqrt);
  unary("tanh", tanh);
});

}  // namespace zd
