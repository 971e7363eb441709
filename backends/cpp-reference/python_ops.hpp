#pragma once

#include <nanobind/nanobind.h>

#include "registry.hpp"

namespace zd {

// `function` maps a list of (shape, elements) to another. It must outlive the kernel.
Kernel python_kernel(nanobind::handle function);
void bind_num(nanobind::module_& module);

}  // namespace zd
