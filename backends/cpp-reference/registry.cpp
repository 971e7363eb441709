#include "registry.hpp"

#include <stdexcept>

#include "arrange.hpp"

namespace zd {

const Tensor* Call::keyword(const std::string& name) const {
  for (size_t k = 0; k < keywords.size(); ++k)
    if (keywords[k] == name) return &operands[k];
  return nullptr;
}

bool Call::has(const std::string& name) const {
  const auto found = attrs.find(name);
  return found != attrs.end() && !found->second.none;
}

const Attr& Call::attr(const std::string& name) const {
  if (!has(name)) throw std::invalid_argument("missing attribute " + name);
  return attrs.at(name);
}

std::vector<long> Call::integers(const std::string& name) const {
  std::vector<long> values;
  for (const Num& n : attr(name).numbers) values.push_back(n.whole);
  return values;
}

std::vector<long> Call::axes(const Tensor& x) const {
  if (has("axis") && (!attr("axis").numbers.empty() || flag("empty_axes_reduce_nothing")))
    return integers("axis");
  return all_axes(x);
}

std::map<std::string, Kernel>& kernels() {
  static std::map<std::string, Kernel> table;
  return table;
}

std::vector<std::string>& sequences() {
  static std::vector<std::string> names;
  return names;
}

std::set<std::string>& elementwise_ops() {
  static std::set<std::string> names;
  return names;
}

static void define(const std::string& name, Kernel kernel) {
  if (!kernels().emplace(name, std::move(kernel)).second)
    throw std::logic_error("two kernels for " + name);
}

void multiple(const std::string& name, Kernel kernel) {
  define(name, std::move(kernel));
  sequences().push_back(name);
}

void single(const std::string& name, std::function<Tensor(C)> f) {
  define(name, [f](C call) {
    Tensors results;
    results.push_back(f(call));  // a braced list would copy it
    return results;
  });
}

void elementwise(const std::string& name, std::function<Num(Xs, C)> f) {
  elementwise_ops().insert(name);
  single(name, [f](C call) { return map(call.operands, [&](Xs xs) { return f(xs, call); }); });
}

void unary(const std::string& name, Num (*f)(X)) {
  elementwise(name, [f](Xs xs, C) { return f(xs.at(0)); });
}

void unary(const std::string& name, Num (*f)(X, C)) {
  elementwise(name, [f](Xs xs, C call) { return f(xs.at(0), call); });
}

void binary(const std::string& name, Num (*f)(X, X)) {
  elementwise(name, [f](Xs xs, C) { return f(xs.at(0), xs.at(1)); });
}

void reduction(const std::string& name, Num (*f)(Xs)) {
  reduction(name, [f](Xs lane, C) { return f(lane); });
}

void reduction(const std::string& name, std::function<Num(Xs, C)> f) {
  single(name, [f](C call) {
    return reduce(call[0], call.axes(call[0]), call.flag("keepdims"),
                  [&](Xs lane) { return f(lane, call); });
  });
}

void lanewise(const std::string& name, std::function<Lane(Xs, C)> f) {
  single(name, [f](C call) {
    return map_lanes(call[0], call.integer("axis"), [&](Xs lane) { return f(lane, call); });
  });
}

}  // namespace zd
