#include "../arrange.hpp"

namespace zd {
namespace {

Num truncated(X x) { return x.is_integer() ? x : Num(std::trunc(x.re())); }

// Rounding to a float and wrapping to an integer are left to the reader of the exact result.
Num astype(X x, C call) {
  const std::string& dtype = call.text("dtype");
  auto is = [&](const char* word) { return dtype.find(word) != dtype.npos; };
  if (is("bool")) return bool(x);
  if (call.flag("to_nearest")) return std::nearbyint(x.re());
  if (is("int")) return truncated(x);
  return is("complex") ? lift(x, Kind::complex) : x.is_complex() ? real(x) : x;
}

Tensor to_int(C call) {
  require(isfinite(call[0].item()), "no integer is infinite or NaN");
  return truncated(call[0].item());
}

Tensor to_index(C call) {
  require(call[0].item().is_integer(), "only an integer is an index");
  return call[0].item();
}

long length(const Tensor& x) { return x.shape[real_axis(0, x.rank())]; }

Tensor shape_of(C call) {
  return {{call[0].rank()}, Lane(call[0].shape.begin(), call[0].shape.end())};
}

Tensors common_shape(C call) {
  Tensors extents;
  for (long extent : broadcast_shapes(call[0].shape, call[1].shape)) extents.push_back(Num(extent));
  return extents;
}

void has_kind(const std::string& name, Kind kind) {
  single(name, [kind](C c) { return Num(c[0].data.at(0).kind == kind); });
}

const Family conversions([] {
  unary("astype", astype);
  for (const char* name : {"item", "tolist", "float", "complex_number"})
    single(name, [](C c) { return c[0].item(); });
  single("bool", [](C c) { return Num(bool(c[0].item())); });
  single("int", to_int);
  single("index", to_index);
  multiple("iter", [](C c) { return unstack(c[0], 0); });
  single("len", [](C c) { return Num(length(c[0])); });
  single("numel", [](C c) { return Num(c[0].size()); });
  for (const char* name : {"ndim", "rank"}) single(name, [](C c) { return Num(c[0].rank()); });
  multiple("shape", [](C c) { return unstack(shape_of(c), 0); });
  multiple("broadcast_shapes", common_shape);
  single("shape_tensor", shape_of);
  single("is_empty", [](C c) { return Num(c[0].size() == 0); });
  single("is_tensor", [](C) { return Num(true); });
  has_kind("is_complex", Kind::complex);
  has_kind("is_floating_point", Kind::real);
  has_kind("is_integer", Kind::integer);
});

}  // namespace
}  // namespace zd
