#include "../arrange.hpp"
#include "../order.hpp"

namespace zd {
namespace {

// The first position that holds `x`, or NaN if `x` is NaN.
Num first(Xs lane, X x) {
  return std::find_if(lane.begin(), lane.end(), [&](X y) { return isnan(y) || x == y; }) - lane.begin();
}

// The first `count` elements of each sorted lane (all without a count), and their positions.
Tensors sorted(C call, bool descending, const char* count = "") {
  const bool along = call.has("axis");
  const Tensor x = along ? call[0] : flat(call[0]);
  auto part = [&](bool positions) {
    return map_lanes(x, along ? call.integer("axis") : 0, [&](Xs lane) {
      Lane result;
      for (long at : ranking(lane, descending)) result.push_back(positions ? Num(at) : lane[at]);
      if (call.has(count)) {
        require(0 <= call.integer(count) && call.integer(count) <= long(lane.size()), "k is out of range");
        result.resize(call.integer(count));
      }
      return result;
    });
  };
  return {part(false), part(true)};
}

// An op that picks one rank of each lane's sorted order, and returns that element and its position.
void selection(const std::string& name, long (*pick)(Xs, C)) {
  multiple(name, [pick](C call) {
    auto part = [&](const std::function<Num(Xs)>& f) {
      return reduce(call[0], call.integers("axis"), call.flag("keepdims"), f);
    };
    return Tensors{part([&](Xs lane) { return order_statistic(lane, pick(lane, call)); }),
                   part([&](Xs lane) { return ranking(lane).at(pick(lane, call)); })};
  });
}

long kth(Xs lane, C call) {
  require(1 <= call.integer("k") && call.integer("k") <= long(lane.size()), "k is out of range");
  return call.integer("k") - 1;
}

long most_common(Xs lane, C) {
  const Index order = ranking(lane);
  auto count = [&](long at) { return std::count(lane.begin(), lane.end(), lane[at]); };
  auto rarer = [&](long a, long b) { return count(a) < count(b); };
  return std::max_element(order.begin(), order.end(), rarer) - order.begin();
}

Tensor insertions(const Tensor& sequence, const Tensor& sought, bool right) {
  require(sequence.rank() == 1, "the sorted sequence must be a vector");
  return map({sought}, [&](Xs xs) {
    return std::count_if(sequence.data.begin(), sequence.data.end(),
                         [&](X y) { return right ? !precedes(xs[0], y) : precedes(y, xs[0]); });
  });
}

Tensor argwhere(const Tensor& x) {
  Lane coordinates;
  long count = 0;
  for (const Index& at : indices(x.shape))
    if (x[at]) {
      coordinates.insert(coordinates.end(), at.begin(), at.end());
      ++count;
    }
  return {{count, x.rank()}, coordinates};
}

Tensors nonzero(C call) {
  require(call[0].rank() > 0 || call.flag("as_vector"), "a 0-D tensor has no axis to index");
  const Tensor found = argwhere(call[0].rank() ? call[0] : Tensor({1}, call[0].data));
  Tensors columns;
  for (long axis = 0; axis < found.shape[1]; ++axis) columns.push_back(select(found, 1, axis));
  return columns;
}

const Family sorting([] {
  reduction("argmax", [](Xs xs) { return first(xs, max(xs)); });
  reduction("argmin", [](Xs xs) { return first(xs, min(xs)); });
  single("sort", [](C call) { return sorted(call, call.flag("descending"))[0]; });
  single("argsort", [](C call) { return sorted(call, call.flag("descending"))[1]; });
  multiple("topk", [](C call) { return sorted(call, !call.has("largest") || call.flag("largest"), "k"); });
  multiple("sort_with_indices", [](C call) { return sorted(call, call.flag("descending")); });
  // Of equal elements, the first.
  selection("max_with_indices", [](Xs lane, C) -> long {
    return std::count_if(lane.begin(), lane.end(), [&](X x) { return x.re() < max(lane).re(); });
  });
  selection("min_with_indices", [](Xs, C) -> long { return 0; });
  for (const char* name : {"median_with_indices", "nanmedian_with_indices"})
    selection(name, [](Xs lane, C) -> long { return (lane.size() - 1) / 2; });
  selection("kthvalue", kth);
  selection("mode", most_common);
  single("searchsorted", [](C call) { return insertions(call[0], call[1], call.text("side") == "right"); });
  single("bucketize", [](C call) { return insertions(call[1], call[0], call.flag("right")); });
  multiple("nonzero", nonzero);
  single("argwhere", [](C call) { return argwhere(call[0]); });
});

}  // namespace
}  // namespace zd
