#include <algorithm>

#include "../registry.hpp"

namespace zd {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (char letter : text) letter == separator ? parts.push_back("") : parts.back().push_back(letter);
  return parts;
}

Tensor einsum(C call) {
  std::string equation = call.text("equation");
  // The cases use an ellipsis only where it stands for no axis.
  equation.erase(std::remove(equation.begin(), equation.end(), '.'), equation.end());
  const size_t arrow = equation.find("->");
  const std::string left = equation.substr(0, arrow);
  const std::vector<std::string> terms = split(left, ',');
  require(terms.size() == call.operands.size(), "one term is needed for each operand");

  std::map<char, long> extents;
  for (size_t k = 0; k < terms.size(); ++k) {
    require(long(terms[k].size()) == call[k].rank(), "a term does not match its operand's rank");
    for (long axis = 0; axis < call[k].rank(); ++axis) extents[terms[k][axis]] = call[k].shape[axis];
  }
  std::string labels = arrow == std::string::npos ? "" : equation.substr(arrow + 2);
  if (arrow == std::string::npos)
    for (const auto& [label, extent] : extents)
      if (std::count(left.begin(), left.end(), label) == 1) labels += label;
  std::vector<long> summed;
  for (const auto& [label, extent] : extents)
    if (labels.find(label) == std::string::npos) {
      summed.push_back(labels.size());
      labels += label;
    }
  Shape shape;
  for (char label : labels) {
    require(extents.count(label), "an output label is in no term");
    shape.push_back(extents[label]);
  }
  const Tensor products = tabulate(shape, [&](const Index& at) {
    Lane factors;
    for (size_t k = 0; k < terms.size(); ++k) {
      Index source;
      for (char label : terms[k]) source.push_back(at[labels.find(label)]);
      factors.push_back(call[k][source]);
    }
    return prod(factors);
  });
  return reduce(products, summed, false, sum);
}

const Family linalg([] { single("einsum", einsum); });

}  // namespace
}  // namespace zd
