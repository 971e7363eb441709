// How an op is written: one registration, inside a `Family` in a file of ops/.
#pragma once

#include <map>
#include <set>

#include "tensor.hpp"

namespace zd {

// An attribute: None, a number, a list of numbers, or text (which includes dtype names).
struct Attr {
  bool none = false, list = false;
  Lane numbers;
  std::string text;
};

struct Call {
  Tensors operands;                   // all of them, in the order of the signature
  std::vector<std::string> keywords;  // for each operand its keyword, or ""
  std::map<std::string, Attr> attrs;  // with the op's defaults filled in

  const Tensor& operator[](size_t position) const { return operands.at(position); }
  const Tensor* keyword(const std::string& name) const;  // null when it was not passed

  bool has(const std::string& name) const;  // passed, and not None
  const Attr& attr(const std::string& name) const;
  Num number(const std::string& name) const { return attr(name).numbers.at(0); }
  long integer(const std::string& name) const { return number(name).whole; }
  bool flag(const std::string& name) const { return has(name) && bool(number(name)); }
  const std::string& text(const std::string& name) const { return attr(name).text; }
  std::vector<long> integers(const std::string& name) const;  // a lone integer is a list of one

  // The axes of `x` that the attribute `axis` names. None means all, and so does an empty list
  // unless the flag `empty_axes_reduce_nothing` is set.
  std::vector<long> axes(const Tensor& x) const;
};

using Kernel = std::function<Tensors(const Call&)>;
std::map<std::string, Kernel>& kernels();
std::vector<std::string>& sequences();  // the ops that return a sequence
std::set<std::string>& elementwise_ops();

void multiple(const std::string& name, Kernel kernel);  // returns a sequence of tensors
void single(const std::string& name, std::function<Tensor(const Call&)> f);
void elementwise(const std::string& name, std::function<Num(const Lane&, const Call&)> f);
void unary(const std::string& name, Num (*f)(const Num&));
void unary(const std::string& name, Num (*f)(const Num&, const Call&));
void binary(const std::string& name, Num (*f)(const Num&, const Num&));
// These read the attributes `axis` and `keepdims`.
void reduction(const std::string& name, Num (*f)(const Lane&));
void reduction(const std::string& name, std::function<Num(const Lane&, const Call&)> f);
void lanewise(const std::string& name, std::function<Lane(const Lane&, const Call&)> f);

// Runs its registrations when the module loads.
struct Family {
  explicit Family(void (*register_ops)()) { register_ops(); }
};

// Short names for the parameters of one-line ops.
using X = const Num&;
using Xs = const Lane&;
using C = const Call&;

}  // namespace zd
