// The Python face of the reference. It works on a block of rows at a time; _native.pyi has the
// meaning of each argument.
#include <nanobind/nanobind.h>
#include <nanobind/stl/complex.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cstdint>
#include <cstring>

#include "evaluate.hpp"
#include "python_ops.hpp"

namespace nb = nanobind;
using namespace nb::literals;

namespace zd {
namespace {

// Shape, NumPy kind letter, elements of all rows, the least kind to compute in, keyword, and
// whether it is data.
using Column = std::tuple<Shape, std::string, nb::bytes, int, std::string, bool>;

template <class T>
T read(const nb::bytes& bytes, size_t position) {
  require((position + 1) * sizeof(T) <= bytes.size(), "a column is shorter than its rows");
  T element;
  std::memcpy(&element, bytes.c_str() + position * sizeof(T), sizeof(T));
  return element;
}

Num element_of(char letter, const nb::bytes& bytes, size_t position) {
  switch (letter) {
    case 'i': return read<int64_t>(bytes, position);
    case 'u': return read<uint64_t>(bytes, position);
    case 'f': return read<double>(bytes, position);
    default: return Complex(read<std::complex<double>>(bytes, position));
  }
}

Num number_of(nb::handle value) {
  if (PyLong_Check(value.ptr())) return PyLong_AsLongLong(value.ptr());
  if (PyComplex_Check(value.ptr())) return Complex(nb::cast<std::complex<double>>(value));
  return nb::cast<double>(value);
}

Attr attr_of(nb::handle value) {
  Attr attr;
  attr.none = value.is_none();
  attr.list = nb::isinstance<nb::tuple>(value);
  if (nb::isinstance<nb::str>(value)) attr.text = nb::cast<std::string>(value);
  else if (attr.list) for (nb::handle item : value) attr.numbers.push_back(number_of(item));
  else if (!attr.none) attr.numbers = {number_of(value)};
  return attr;
}

// The layout of `ESTIMATE` in kernels.py.
struct Record {
  std::complex<double> high, low;
  double spread, kink, terms;
  int64_t whole;
};

void record(const Estimates& estimates, std::vector<Record>& records) {
  for (const auto& [x, spread, kink, terms, widened] : estimates) {
    const std::complex<double> high(x.value);
    const bool finite = std::isfinite(high.real()) && std::isfinite(high.imag());
    const Real size = std::fabs(x.re());
    Int whole = x.whole;
    if (!x.is_integer()) whole = size < 0x1p63L ? int64_t(x.re()) : size < 0x1p126L ? Int(x.re()) : 0;
    records.push_back({high, std::complex<double>(finite ? x.value - Complex(high) : x.value / 2.0L),
                       double(spread), double(kink), double(terms), int64_t(whole)});
  }
}

template <class T>
nb::bytes bytes_of(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

auto evaluate_rows(nb::handle op, size_t rows, const std::vector<Column>& columns,
                   const nb::dict& attrs, double eps, bool twice, std::vector<size_t> wrt,
                   bool forward, std::vector<std::vector<std::complex<double>>> seeds) {
  const bool named = nb::isinstance<nb::str>(op);
  require(!named || kernels().count(nb::cast<std::string>(op)), "the reference has no such op");
  const Kernel kernel = named ? kernels().at(nb::cast<std::string>(op)) : python_kernel(op);
  Probe probe{kernel, eps, {}, {}, twice, std::move(wrt), forward, std::move(seeds)};
  probe.elementwise = named && elementwise_ops().count(nb::cast<std::string>(op));
  Call call;
  for (const auto& [name, value] : attrs) call.attrs[nb::cast<std::string>(name)] = attr_of(value);
  for (const auto& [shape, letter, bytes, kind, keyword, data] : columns) {
    call.operands.emplace_back(shape, Lane(size_of(shape)));
    call.keywords.push_back(keyword);
    probe.data.push_back(data);
    probe.complex.push_back(letter == "c");
  }
  std::vector<Shape> shapes;
  std::vector<Record> values, derivatives;
  std::vector<double> spans;
  for (size_t row = 0; row < rows; ++row) {
    for (size_t k = 0; k < columns.size(); ++k) {
      const auto& [shape, letter, bytes, kind, keyword, data] = columns[k];
      Lane& lane = call.operands[k].data;
      for (size_t i = 0; i < lane.size(); ++i)
        lane[i] = lift(element_of(letter[0], bytes, row * lane.size() + i), Kind(kind));
    }
    const Evaluation at = evaluate(probe, call);
    require(row == 0 || shapes == at.shapes, "the rows of one block differ in shape");
    shapes = at.shapes;
    record(at.values, values);
    record(at.derivatives, derivatives);
    spans.insert(spans.end(), {double(at.span.smallest), double(at.span.largest)});
  }
  return std::make_tuple(shapes, bytes_of(values), bytes_of(derivatives), bytes_of(spans));
}

}  // namespace
}  // namespace zd

NB_MODULE(_native, module) {
  module.attr("EPSILON") = double(std::numeric_limits<zd::Real>::epsilon());
  zd::bind_num(module);
  module.def("ops", [] {
    std::vector<std::string> names;
    for (const auto& entry : zd::kernels()) names.push_back(entry.first);
    return names;
  });
  module.def("sequences", zd::sequences);
  module.def("evaluate", zd::evaluate_rows, "op"_a, "rows"_a, "columns"_a, "attrs"_a, "eps"_a,
             "twice"_a, "wrt"_a, "forward"_a, "seeds"_a);
}
