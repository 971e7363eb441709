#include <algorithm>
#include <sstream>

#include "../arrange.hpp"

namespace zd {
namespace {

using Words = std::vector<std::string>;

Words words(const std::string& text, char separator) {
  Words all;
  std::istringstream stream(text);
  for (std::string word; std::getline(stream, word, separator);)
    if (word != "()") all.push_back(word);
  return all;
}

// The extent of the axis that an item adds, or -1. The reference has no dtypes, so the op's rule
// names the operand that is a mask.
long new_axis(C call, const std::string& item) {
  if (call.has("mask") && item == call.text("mask")) return whole_number(*call.keyword(item));
  return item == "None" || item == "True" ? 1 : item == "False" ? 0 : -1;
}

Tensor positions(C call, const std::string& item, long extent) {
  auto value = [&](const std::string& word) {
    return call.keyword(word) ? *call.keyword(word) : Tensor(std::stol(word));
  };
  if (item.find(':') == item.npos) return value(item);
  const Words bounds = words(item, ':');
  auto bound = [&](size_t k, long otherwise) {
    return k < bounds.size() && !bounds[k].empty() ? whole_number(value(bounds[k])) : otherwise;
  };
  return slice_positions(extent, bound(0, 0), bound(1, extent), bound(2, 1));
}

Tensor subscript(Tensor x, C call) {
  const Words items = words(call.text("key"), ',');
  const long spare = x.rank() - std::count_if(items.begin(), items.end(), [&](const auto& item) {
                       return item != "..." && new_axis(call, item) < 0;
                     });
  require(spare >= 0, "there are more indices than axes");
  long axis = 0;
  for (const std::string& item : items) {
    if (item == "...") {
      axis += spare;
      continue;
    }
    const long added = new_axis(call, item);
    if (added >= 0) x.shape.insert(x.shape.begin() + axis, 1);
    const Tensor chosen = added >= 0 ? range(0, added) : positions(call, item, x.shape[axis]);
    x = pick(x, axis, chosen);
    axis += chosen.rank();
  }
  return x;
}

Tensor setitem(C call) {
  const Tensor where = subscript(places(call[0]), call);
  return written(call[0], where, broadcast_to(call[1], where.shape));
}

const Family subscripts([] {
  for (const char* name : {"getitem", "advanced_getitem"})
    single(name, [](C c) { return subscript(c[0], c); });
  single("setitem", setitem);
});

}  // namespace
}  // namespace zd
