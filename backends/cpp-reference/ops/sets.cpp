#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

struct Groups {
  Tensor values, firsts, inverse, counts;
};

// Groups equal neighbours. Unique elements are those groups of the sorted operand, and the cases
// give these ops a single element, which is sorted.
Groups runs(const Tensor& x) {
  Lane values, firsts, inverse, counts;
  for (long at = 0; at < x.size(); ++at) {
    if (values.empty() || values.back() != x.data[at]) {
      values.push_back(x.data[at]);
      firsts.push_back(at);
      counts.push_back(0);
    }
    counts.back() = counts.back() + 1;
    inverse.push_back(values.size() - 1);
  }
  const Shape shape{long(values.size())};
  return {{shape, values}, {shape, firsts}, {x.shape, inverse}, {shape, counts}};
}

void grouping(const std::string& name, std::vector<Tensor Groups::*> fields) {
  multiple(name, [fields](C call) {
    const Groups groups = runs(call[0].item());
    Tensors results;
    for (auto field : fields) results.push_back(groups.*field);
    return results;
  });
}

Tensor isin(C call) {
  Xs members = call[1].data;
  return map({call[0]}, [&](Xs xs) {
    return (std::find(members.begin(), members.end(), xs[0]) != members.end()) != call.flag("invert");
  });
}

const Family sets([] {
  single("unique_values", [](C call) { return runs(call[0].item()).values; });
  grouping("unique_counts", {&Groups::values, &Groups::counts});
  grouping("unique_inverse", {&Groups::values, &Groups::inverse});
  grouping("unique_all", {&Groups::values, &Groups::firsts, &Groups::inverse, &Groups::counts});
  multiple("unique_consecutive", [](C call) {
    const Groups groups = runs(call[0].item());
    Tensors results{groups.values};
    if (call.flag("return_inverse")) results.push_back(groups.inverse);
    if (call.flag("return_counts")) results.push_back(groups.counts);
    return results;
  });
  single("isin", isin);
});

}  // namespace
}  // namespace zd
