#include "../registry.hpp"

namespace zd {

static const Family arithmetic([] {
  binary("add", operator+);
  binary("subtract", operator-);
  binary("multiply", operator*);
  binary("divide", operator/);
  binary("pow", pow);
  binary("maximum", maximum);
  binary("max_of_two", maximum);
  binary("min_of_two", minimum);
  binary("minimum", minimum);
});

}  // namespace zd
