#include "../registry.hpp"

namespace zd {

static const Family arithmetic([] {
  binary("add", operator+);
  binary("subtract", operator-);
  binary("multiply", operator*);
  binary("divide", operator/);
  binary("pow", pow);
  binary("maximum", maximum);
  binary("minimum", minimum);
});

}  // namespace zd
