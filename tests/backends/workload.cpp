#include "tests/backends/workload.hpp"

#include <bit>
#include <random>

namespace baker::test {
namespace {

using Field = Reflection::Field;

/// Enough for an index that comes from an invocation's id. The device checks no bounds.
constexpr uint32_t runtime_array_length = 2048;

class Filler {
 public:
  explicit Filler(uint64_t seed) : random_(seed) {}

  uint32_t real(float low, float high) {
    return std::bit_cast<uint32_t>(std::uniform_real_distribution(low, high)(random_));
  }
  /// It may be an index or a count.
  uint32_t small_integer() { return random_() % 4 != 0 ? 1 : 0; }

  void fill_block(Words& words, const Reflection& reflection, const Field& block, uint32_t offset = 0) {
    for (const Field& member : reflection.structs.at(block.structure.value()).members)
      fill(words, reflection, member, offset + member.offset.value_or(0), 0);
  }

  Words texels(const Input& input) {
    const bool is_one_word = input.is_depth() || input.is_rgba8();
    Words words(size_t{texture_size} * texture_size * input.layers() * (is_one_word ? 1 : 4));
    for (uint32_t& each : words) each = input.is_rgba8() ? static_cast<uint32_t>(random_()) : real(0.1f, 1);
    return words;
  }

 private:
  void fill(Words& words, const Reflection& reflection, const Field& field, uint32_t offset,
            size_t dimension) {
    if (dimension < field.array.size()) {
      const auto& [length, stride, constants] = field.array[dimension];
      for (uint32_t at = 0; at < (length != 0 ? length : runtime_array_length); ++at)
        fill(words, reflection, field, offset + at * stride.value(), dimension + 1);
      return;
    }
    if (field.type == "struct") return fill_block(words, reflection, field, offset);
    // Matrices are near the identity, so that triangles stay in view.
    const TypeShape shape(field.type);
    for (uint32_t column = 0; column < shape.columns; ++column) {
      for (uint32_t row = 0; row < shape.rows; ++row) {
        const auto [major, minor] = field.row_major ? std::pair(row, column) : std::pair(column, row);
        const size_t at = (offset + major * field.matrix_stride.value_or(0)) / 4 + minor;
        words.resize(std::max(words.size(), (at + 4) / 4 * 4));
        const float diagonal = row == column ? 1 : 0;
        words[at] = shape.scalar != 'f'  ? small_integer()
                    : shape.columns == 1 ? real(0.1f, 1)
                                         : real(diagonal - 0.1f, diagonal + 0.1f);
      }
    }
  }

  std::mt19937_64 random_;
};

void check_is_supplied(const Reflection::Descriptor& descriptor) {
  const std::string& type = descriptor.field.type;
  if (descriptor.count == 0 || type.contains("texel") || type == "input_attachment" ||
      type == "acceleration_structure")
    throw CannotRun("this kind of descriptor");
  if (!descriptor.image) return;
  const Reflection::Image& image = *descriptor.image;
  const bool has_known_format = image.format == "Rgba8" || image.format == "Rgba32f";
  if (image.multisampled || image.sampled_type != "float" || image.dimension == "1D" ||
      (image.depth && type == "sampled_image") ||
      (type == "storage_image" && (!has_known_format || image.dimension != "2D" || image.arrayed)))
    throw CannotRun("this kind of image");
}

/// HLSL may read a combined image sampler as a texture and a sampler.
void combine(Reflection::Descriptor& known, const Reflection::Descriptor& other) {
  if (!known.field.type.contains("sample") || !other.field.type.contains("sample"))
    throw CannotRun("two types at one binding");
  if (other.image) known = other;
  known.field.type = "combined_image_sampler";
}

}  // namespace

TypeShape::TypeShape(const std::string& type) {
  if (type.contains("16") || type.contains("64") || type.contains('8') || type.starts_with('d') ||
      type == "pointer")
    throw CannotRun("a type that is not 32 bits wide");
  if (type.starts_with('i') || type.starts_with('u')) scalar = type[0];
  if (type.contains("vec") || type.contains("mat")) rows = type.back() - '0';
  if (type.contains("mat")) columns = type[3] - '0';
}

uint32_t element_count(const Field& field) {
  uint32_t count = 1;
  for (const Reflection::Dimension& each : field.array) count *= each.length;
  return count;
}

uint32_t Input::layers() const {
  if (descriptor.image->dimension == "Cube") return descriptor.image->arrayed ? 12 : 6;
  return descriptor.image->arrayed || descriptor.image->dimension == "3D" ? 3 : 1;
}

Workload::Workload(const Pipeline& pipeline, uint64_t seed) {
  Filler filler(seed);
  for (const auto& [code, reflection] : pipeline) {
    for (const Reflection::Descriptor& each : reflection.descriptors) {
      check_is_supplied(each);
      Input& input = inputs.try_emplace({each.set, each.binding}, Input{each}).first->second;
      if (input.descriptor.field.type != each.field.type) combine(input.descriptor, each);
      input.elements.resize(each.count);
      for (Words& words : input.elements) {
        if (each.image) words = filler.texels(input);
        if (each.field.structure) filler.fill_block(words, reflection, each.field);
      }
    }
    for (const Field& each : reflection.push_constants) filler.fill_block(push_constants, reflection, each);
  }
  if (pipeline.size() == 1) return;

  for (const Field& each : pipeline[0].reflection.inputs) {
    const TypeShape shape(each.type);
    for (uint32_t at = 0; at < shape.columns * element_count(each); ++at)
      attributes[each.location.value() + at] = shape.scalar;
  }
  // The first two attributes are likely to hold a position. Some of it is clipped by the near plane.
  for (uint32_t at = 0; at < vertex_count * max_attributes * 4; ++at) {
    const uint32_t location = at / 4 % max_attributes;
    const bool is_integer = attributes.contains(location) && attributes[location] != 'f';
    vertices.push_back(is_integer     ? filler.small_integer()
                       : location > 1 ? filler.real(0.05f, 1)
                       : at % 4 == 3  ? filler.real(0.9f, 1.1f)
                       : at % 4 == 2  ? filler.real(-0.3f, 0.9f)
                                      : filler.real(-1, 1));
  }
  for (const Field& each : pipeline[1].reflection.outputs) {
    if (TypeShape(each.type).scalar != 'f') throw CannotRun("an integer target");
    color_targets = std::max(color_targets, each.location.value() + element_count(each));
  }
}

}  // namespace baker::test
