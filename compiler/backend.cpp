#include "compiler/backend.hpp"

namespace baker {

std::vector<Result<Binary>> run_backend(std::span<const uint32_t> module, const BackendOptions& options,
                                        std::span<const Variant> variants, const PassObserver& observer) {
  return std::vector<Result<Binary>>(variants.size(), run_backend(module, options, observer));
}

Result<Binary> run_backend(std::span<const uint32_t> module, const BackendOptions&, const PassObserver&) {
  return Binary{.words = {module.begin(), module.end()}};
}

std::vector<std::string_view> pass_names() { return {}; }
std::vector<std::string_view> lowering_names() { return {}; }

}  // namespace baker
