// What a declaration says beside its type.
#pragma once

#include <array>
#include <cstdint>

namespace baker::glsl {

enum class Storage : uint8_t {
  temporary,
  global,
  constant,   ///< Known when compiling, or when specializing.
  read_only,  ///< A `const` parameter, or a `const` local whose value is not a constant.
  in,         ///< This and the next two are parameters.
  out,
  inout,
  input,  ///< Of the stage.
  output,
  uniform,
  buffer,
  shared,
  payload,
  incoming_payload,
  hit_attribute,
  callable_data,
  incoming_callable_data,
  hit_object_attribute,
  task_payload,
};

/// The parser reads `in` and `out` as a parameter's. Anywhere else they declare the stage's interface.
constexpr Storage outside_parameters(Storage storage) {
  return storage == Storage::in ? Storage::input : storage == Storage::out ? Storage::output : storage;
}

enum class Precision : uint8_t { none, low, medium, high };
enum class Packing : uint8_t { none, std140, std430, scalar };
enum class MatrixOrder : uint8_t { none, column_major, row_major };

constexpr bool is_relaxed(Precision precision) {
  return precision == Precision::low || precision == Precision::medium;
}

/// The bits of `Traits::memory`.
namespace memory {
inline constexpr uint16_t coherent = 1, device_coherent = 2, queue_family_coherent = 4,
                          workgroup_coherent = 8, subgroup_coherent = 16, shader_call_coherent = 32,
                          nonprivate = 64, volatile_ = 128, restrict = 256, readonly = 512, writeonly = 1024,
                          nontemporal = 2048;
inline constexpr uint16_t any_coherent = 63;
/// What an element or a member takes from the whole.
inline constexpr uint16_t inherited = coherent | volatile_ | restrict | readonly | writeonly | nontemporal;
}  // namespace memory

/// The bits of `Qualifiers::flags`.
namespace flag {
inline constexpr uint16_t smooth = 1, flat = 2, noperspective = 4, centroid = 8, sample = 16, patch = 32,
                          invariant = 64, per_primitive = 128, per_vertex = 256, push_constant = 512,
                          buffer_reference = 1024, shader_record = 2048, spirv_by_reference = 4096,
                          spirv_literal = 8192;
inline constexpr uint16_t interpolation = smooth | flat | noperspective;
inline constexpr uint16_t auxiliary = centroid | sample | patch | per_vertex;
inline constexpr uint16_t of_intrinsics = spirv_by_reference | spirv_literal;
inline constexpr uint16_t layout = push_constant | buffer_reference | shader_record;
}  // namespace flag

/// The qualifiers that expressions have too.
struct Traits {
  Storage storage = Storage::temporary;
  Precision precision = Precision::none;
  uint8_t format = 0;  ///< SPIR-V's ImageFormat.
  bool is_specialization : 1 = false;
  bool is_non_uniform : 1 = false;
  bool is_precise : 1 = false;
  uint16_t memory = 0;

  bool is_constant() const { return storage == Storage::constant; }
  bool is_varying() const { return storage == Storage::input || storage == Storage::output; }
  bool is_resource() const { return storage == Storage::uniform || storage == Storage::buffer; }
  void make_specialization() { storage = Storage::constant, is_specialization = true; }
  /// Those of a value that is computed from this one.
  Traits of_result() const { return {.precision = precision, .is_precise = is_precise}; }
};

/// The layout qualifiers that have a value.
enum class Layout : uint8_t {
  location,
  component,
  index,
  set,
  binding,
  offset,
  align,
  input_attachment_index,
  constant_id,
  stream,
  xfb_buffer,
  xfb_offset,
  xfb_stride,
  buffer_reference_align,
  count,
};

struct BuiltInVariable;

struct Qualifiers : Traits {
  uint16_t flags = 0;
  uint16_t given = 0;  ///< A bit for each `Layout` that has a value.
  Packing packing = Packing::none;
  MatrixOrder order = MatrixOrder::none;
  bool names_packing = false;  ///< Whether a block has its packing from itself, not from a default.
  std::array<uint32_t, static_cast<size_t>(Layout::count)> values{};
  const BuiltInVariable* built_in = nullptr;

  template <class... Layouts>
  static constexpr uint16_t bits_of(Layouts... ids) {
    return ((1 << static_cast<int>(ids)) | ...);
  }
  /// Whether it has any of them.
  template <class... Layouts>
  bool has(Layouts... ids) const {
    return (given & bits_of(ids...)) != 0;
  }
  bool is(uint16_t any_flag) const { return (flags & any_flag) != 0; }
  /// Zero if it was not given.
  uint32_t operator[](Layout id) const { return values[static_cast<size_t>(id)]; }
  void set(Layout id, uint32_t value) { given |= bits_of(id), values[static_cast<size_t>(id)] = value; }
  void clear(Layout id) { given &= ~bits_of(id), values[static_cast<size_t>(id)] = 0; }
  bool has_layout() const {
    return given != 0 || format != 0 || is(flag::layout) || packing != Packing::none ||
           order != MatrixOrder::none;
  }
};

}  // namespace baker::glsl
