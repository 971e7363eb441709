#include "../arrange.hpp"

namespace zd {
namespace {

Tensor linspace(C call) {
  const long count = call.integer("num");
  const Num start = call[0].item(), stop = call[1].item();
  return tabulate({count}, [&](const Index& at) {
    return at[0] ? start + (stop - start) * at[0] / (count - 1) : start;
  });
}

Tensor eye(C call) {
  const Shape shape = {whole_number(call[0]), whole_number(call.operands.back())};
  return tabulate(shape, [](const Index& at) { return at[0] == at[1]; });
}

void filled(const std::string& name, Num value) {
  single(name, [value](C c) { return broadcast_to(value, sizes(c, "shape")); });
  single(name + "_like", [value](C c) { return broadcast_to(value, c[0].shape); });
}

const Family creation([] {
  for (const char* name : {"asarray", "from_dlpack"}) single(name, [](C c) { return c[0]; });
  filled("zeros", 0);
  filled("ones", 1);
  filled("empty", 0);  // any value will do
  single("full", [](C c) { return broadcast_to(c.number("fill_value"), sizes(c, "shape")); });
  single("create_global_var",
         [](C c) { return broadcast_to(c.number("value"), c.integers("shape")); });
  single("full_like", [](C c) { return broadcast_to(c[1], c[0].shape); });
  single("arange", [](C c) {
    return range(whole_number(c[0]), whole_number(c[1]), whole_number(c[2]));
  });
  single("linspace", linspace);
  single("logspace", [](C c) {
    return map({linspace(c)}, [&](Xs xs) { return pow(c.number("base"), xs[0]); });
  });
  single("eye", eye);
});

}  // namespace
}  // namespace zd
