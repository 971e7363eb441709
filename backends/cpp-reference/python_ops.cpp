// Lets a Python function be the reference of a user's op. It computes on `Num`, so it gets the
// precision, derivatives and kinks that the built-in ops get.
#include "python_ops.hpp"

#include <nanobind/operators.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace nb = nanobind;

namespace zd {

using Plain = std::vector<std::pair<Shape, Lane>>;

Kernel python_kernel(nb::handle function) {
  return [function](C call) {
    Plain operands;
    for (const Tensor& x : call.operands) operands.emplace_back(x.shape, x.data);
    Tensors results;
    for (auto& [shape, data] : nb::cast<Plain>(function(operands))) results.emplace_back(shape, data);
    return results;
  };
}

void bind_num(nb::module_& module) {
  using nb::self;
  auto op = nb::is_operator();
  // There is no __float__: math.exp(x) would lose the derivative without a word.
  nb::class_<Num>(module, "Num")
      .def(nb::init<const Num&>())
      .def(nb::init_implicit<bool>())
      .def(nb::init_implicit<long>())
      .def(nb::init_implicit<double>())
      .def("__init__", [](Num* x, std::complex<double> z) { new (x) Num(Complex(z)); })
      .def(self + self).def(self - self).def(self * self).def(self / self).def(-self)
      .def(self < self).def(self <= self).def(self > self).def(self >= self)
      .def(self == self).def(self != self)
      .def("__radd__", [](X a, X b) { return b + a; }, op)
      .def("__rsub__", [](X a, X b) { return b - a; }, op)
      .def("__rmul__", [](X a, X b) { return b * a; }, op)
      .def("__rtruediv__", [](X a, X b) { return b / a; }, op)
      .def("__pow__", [](X a, X b) { return pow(a, b); }, op)
      .def("__rpow__", [](X a, X b) { return pow(b, a); }, op)
      .def("__abs__", [](X x) { return abs(x); })
      .def("__bool__", [](X x) { return bool(x); })
      .def("__index__", [](X x) {
        require(x.is_integer(), "only an integer can be an index");
        return long(x.whole);
      })
      .def("apply", [](X x, const std::string& name, const Lane& others) {
        Call call;
        call.operands = {x};
        call.operands.insert(call.operands.end(), others.begin(), others.end());
        return kernels().at(name)(call).at(0).item();
      });
}

}  // namespace zd
