// SPIR-V in, SPIR-V out: read, legalize, bind constants, optimize, lower, schedule, write, validate.
#pragma once

#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/reflect/reflection.hpp"
#include "support/result.hpp"
#include "support/shader_kinds.hpp"

namespace baker {
namespace ir {
class DeclaredNames;
class Module;
}  // namespace ir

using Words = std::vector<uint32_t>;

enum class KeepNames : uint8_t { none, of_interface };
inline constexpr std::string_view keep_names_names[] = {"none", "interface"};

/// Everything that decides the back end's bytes. All of it belongs in a cache key.
struct BackendOptions {
  Optimize optimize = Optimize::performance;
  std::optional<Target> target;  ///< Whose rules to validate by; SPIR-V's universal ones when empty.
  bool debug = false;            ///< Keep names, lines and source text in optimized code.
  bool fast_math = false;        ///< Allow float rewrites that regroup, such as (A*B)*v to A*(B*v).
  bool preserve_bindings = false;
  bool validate = true;
  std::vector<std::string> lower;  ///< Names from `lowering_names`, or "all".
  std::vector<std::string> skip_passes;
  std::optional<uint32_t> pass_limit;  ///< Stop optimizing after this many passes.
  bool always_inlines = false;  ///< HLSL is valid SPIR-V only when inlined, even if nothing is optimized.
  bool is_library = false;      ///< Reflect every entry point.
  /// Do what dxc's own optimizer does: drop the inputs that nothing reads, and the capabilities that dxc
  /// declares in advance.
  bool trims_like_dxc = false;
  KeepNames keep_names = KeepNames::none;  ///< In optimized code without debug information.
  bool drops_unread_varyings = false;      ///< Only for linking, which drops their outputs too.

  bool operator==(const BackendOptions&) const = default;
};

/// A value for the specialization constant `id`, as typed. The constant's type decides how it is read.
struct ConstantBinding {
  uint32_t id = 0;
  std::string value;

  bool operator==(const ConstantBinding&) const = default;
};

/// The constants to bake into one binary. The others stay specializable.
using Specialization = std::vector<ConstantBinding>;

struct Binary {
  Words words;
  /// Why optimizing was given up, in which case `words` is the input. Empty when all went well.
  std::string unoptimized_because;
  std::optional<Reflection> reflection;  ///< Empty unless it was asked for.
  /// The construct that made `auto` leave this binary to glslang. Empty if there was none.
  std::string fell_back_on;
};

/// Hooks for whoever debugs or measures the passes. They change no byte.
struct PassObserver {
  std::function<void(std::string_view pass, double seconds, bool changed)> ran;
  std::function<bool(std::string_view pass)> wants_text;
  std::function<void(std::string_view pass, const std::string& text)> text;
  /// The most scalars that are live at once, before and after scheduling.
  std::function<void(uint32_t before, uint32_t after)> peak_live_values;
  bool validates = false;  ///< Check the IR after each pass, as a debug build always does.
};

enum class Reflect : bool { no, yes };

/// Reads a front end's module once and makes one binary for each specialization, in their order. A module
/// that passes through unread gets no reflection.
std::vector<Result<Binary>> run_backend(std::span<const uint32_t> module, const BackendOptions& options,
                                        std::span<const Specialization> specializations,
                                        const PassObserver& observer = {}, Reflect reflect = Reflect::no);

/// The same for one binary with no constant bound.
Result<Binary> run_backend(std::span<const uint32_t> module, const BackendOptions& options,
                           const PassObserver& observer = {});

struct BackendFailure {
  enum class Kind : uint8_t {
    user_error,  ///< A bad value, a resource that cannot be legalized, or a lowering that cannot apply.
    invalid,     ///< The validator rejected the result.
    broken_invariant,
  };

  std::string message;
  Kind kind = Kind::user_error;
};

/// The same for a module of the native front end, with reflection. There is no input to return unoptimized.
std::vector<std::expected<Binary, BackendFailure>> run_backend(
    ir::Module module, const ir::DeclaredNames& names, const BackendOptions& options,
    std::span<const Specialization> specializations, const PassObserver& observer = {});

std::vector<std::string_view> pass_names();
std::vector<std::string_view> lowering_names();

}  // namespace baker
