#include "../arrange.hpp"

namespace zd {
namespace {

// Applies `f` to each prefix along `axis`, or of the flattened operand without one.
Tensor scanned(C call, const std::function<Num(Xs)>& f) {
  const bool along = call.has("axis");
  const Tensor x = along ? call[0] : flat(call[0]);
  return map_lanes(x, along ? call.integer("axis") : 0, [&](Xs lane) {
    Lane result;
    for (auto last = lane.begin(); last != lane.end(); ++last)
      result.push_back(f(Lane(lane.begin(), last + 1)));
    return result;
  });
}

void scan(const std::string& name, Num (*f)(Xs)) {
  single(name, [f](C call) { return scanned(call, f); });
}

// The running extremum, and the last position that holds it.
void running(const std::string& name, Num (*extremum)(Xs)) {
  multiple(name, [extremum](C call) {
    auto position = [&](Xs prefix) {
      long at = prefix.size() - 1;
      while (!isnan(prefix[at]) && prefix[at] != extremum(prefix)) --at;
      return at;
    };
    return Tensors{scanned(call, extremum), scanned(call, position)};
  });
}

Tensor diff(C call) {
  require(call[0].rank() == 1, "diff takes a vector");
  Lane lane = call[0].data;
  for (const std::string end : {"prepend", "append"})
    if (const Tensor* more = call.keyword(end)) {
      require(more->rank() == 1 || call.flag("broadcast_ends"), "an end must be a vector");
      lane.insert(end == "append" ? lane.end() : lane.begin(), more->data.begin(), more->data.end());
    }
  for (long n = call.integer("n"); n > 0 && !lane.empty(); --n) {
    for (size_t k = 1; k < lane.size(); ++k) lane[k - 1] = lane[k] - lane[k - 1];
    lane.pop_back();
  }
  return {{long(lane.size())}, lane};
}

const Family scans([] {
  scan("cumulative_sum", sum);
  scan("cumulative_prod", prod);
  single("logcumsumexp", [](C call) {
    return scanned(call, [&](Xs xs) {
      return call.flag("keeps_branch") ? logsumexp_around(xs, max(xs)) : logsumexp(xs);
    });
  });
  running("cummax", max);
  running("cummin", min);
  single("diff", diff);
});

}  // namespace
}  // namespace zd
