#include "compiler/reflect/llvm_bitcode.hpp"

#include <span>
#include <utility>

namespace baker::dxil {
namespace {

// The ids that start an entry of any block. Those of abbreviated records follow.
constexpr uint64_t end_block = 0, enter_block = 1, define_abbreviation = 2, plain_record = 3;
// The blocks that are read.
constexpr uint64_t block_info = 0, module_block = 8, constants_block = 11, metadata_block = 15,
                   types_block = 17;

class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  size_t bits_left() const { return bytes_.size() * 8 - position_; }

  uint64_t fixed(uint64_t width) {
    if (width > 64 || width > bits_left()) throw Malformed{};
    uint64_t value = 0;
    for (uint64_t bit = 0; bit < width; ++bit, ++position_)
      value |= static_cast<uint64_t>(static_cast<uint8_t>(bytes_[position_ / 8]) >> position_ % 8 & 1) << bit;
    return value;
  }

  /// In chunks whose top bit says that another follows.
  uint64_t variable(uint64_t width) {
    if (width < 2) throw Malformed{};
    uint64_t value = 0;
    for (uint64_t shift = 0; shift < 64; shift += width - 1) {
      value |= fixed(width - 1) << shift;
      if (fixed(1) == 0) return value;
    }
    throw Malformed{};
  }

  /// Of things that take at least a bit each.
  uint64_t count(uint64_t width) {
    const uint64_t value = variable(width);
    return value <= bits_left() ? value : throw Malformed{};
  }

  void skip(uint64_t bits) { position_ += bits <= bits_left() ? bits : throw Malformed{}; }
  void align() { skip((32 - position_ % 32) % 32); }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
};

struct AbbreviationOperand {
  /// As the format numbers them, but for `literal`.
  enum class Encoding : uint8_t { literal, fixed, variable, array, char6, blob };

  Encoding encoding = Encoding::literal;
  uint64_t value = 0;  ///< A literal's, or a width.
};

using Abbreviation = std::vector<AbbreviationOperand>;
using Values = std::span<const uint64_t>;

std::string text_of(Values values) { return {values.begin(), values.end()}; }
std::vector<uint32_t> ids_of(Values values) { return {values.begin(), values.end()}; }
uint32_t value_at(Values values, size_t position) {
  return position < values.size() ? static_cast<uint32_t>(values[position]) : throw Malformed{};
}

class ModuleReader {
 public:
  explicit ModuleReader(std::string_view bytes) : bits_(bytes) {}

  LlvmModule read() && {
    constexpr uint64_t magic = 0xDEC04342;
    if (bits_.fixed(32) != magic || bits_.fixed(2) != enter_block) throw Malformed{};
    read_block(true);
    return std::move(module_);
  }

 private:
  void read_block(bool is_outermost) {
    const uint64_t block = bits_.variable(8), id_width = bits_.variable(4);
    bits_.align();
    const uint64_t words = bits_.fixed(32);
    const bool is_wanted = is_outermost ? block == module_block
                                        : block == block_info || block == constants_block ||
                                              block == metadata_block || block == types_block;
    if (!is_wanted) return bits_.skip(words * 32);
    std::vector<Abbreviation> abbreviations = shared_abbreviations_[block];
    for (uint64_t id = 0; (id = bits_.fixed(id_width)) != end_block;) {
      if (id == enter_block) {
        is_outermost ? read_block(false) : throw Malformed{};
      } else if (id == define_abbreviation) {
        (block == block_info ? shared_abbreviations_[described_block_] : abbreviations)
            .push_back(read_abbreviation());
      } else {
        const std::vector<uint64_t> record =
            id == plain_record ? read_plain() : read_abbreviated(abbreviations, id - plain_record - 1);
        take(block, value_at(record, 0), Values(record).subspan(1));
      }
    }
    bits_.align();
  }

  Abbreviation read_abbreviation() {
    using enum AbbreviationOperand::Encoding;
    Abbreviation operands(bits_.count(5));
    for (auto& [encoding, value] : operands) {
      const bool is_literal = bits_.fixed(1) != 0;
      encoding = is_literal ? literal : static_cast<AbbreviationOperand::Encoding>(bits_.fixed(3));
      if (is_literal || encoding == fixed || encoding == variable) value = bits_.variable(is_literal ? 8 : 5);
    }
    return operands;
  }

  /// The record's code, and then its values.
  std::vector<uint64_t> read_plain() {
    std::vector<uint64_t> record{bits_.variable(6)};
    for (uint64_t left = bits_.count(6); left != 0; --left) record.push_back(bits_.variable(6));
    return record;
  }

  std::vector<uint64_t> read_abbreviated(const std::vector<Abbreviation>& known, uint64_t index) {
    if (index >= known.size()) throw Malformed{};
    const Abbreviation& operands = known[index];
    std::vector<uint64_t> record;
    for (size_t at = 0; at < operands.size(); ++at) {
      const bool is_array =
          operands[at].encoding == AbbreviationOperand::Encoding::array && at + 1 < operands.size();
      const AbbreviationOperand& element = operands[is_array ? ++at : at];
      for (uint64_t left = is_array ? bits_.count(6) : 1; left != 0; --left)
        record.push_back(read_scalar(element));
    }
    return record;
  }

  uint64_t read_scalar(const AbbreviationOperand& operand) {
    constexpr std::string_view char6_letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    switch (operand.encoding) {
      case AbbreviationOperand::Encoding::literal: return operand.value;
      case AbbreviationOperand::Encoding::fixed: return bits_.fixed(operand.value);
      case AbbreviationOperand::Encoding::variable: return bits_.variable(operand.value);
      case AbbreviationOperand::Encoding::char6: return static_cast<uint8_t>(char6_letters[bits_.fixed(6)]);
      default: throw Malformed{};
    }
  }

  void take(uint64_t block, uint32_t code, Values values) {
    constexpr uint32_t set_block = 1, global_variable = 7, function = 8, alias = 14;
    if (block == block_info && code == set_block) described_block_ = value_at(values, 0);
    if (block == module_block && (code == global_variable || code == function || code == alias))
      numbers_.push_back(0);
    if (block == constants_block) take_constant(code, values);
    if (block == types_block) take_type(code, values);
    if (block == metadata_block) take_metadata(code, values);
  }

  void take_constant(uint32_t code, Values values) {
    constexpr uint32_t set_type = 1, integer = 4;
    if (code == set_type) return;
    // The lowest bit is the sign.
    const uint64_t value = code == integer && !values.empty() ? values[0] : 0;
    numbers_.push_back(static_cast<uint32_t>(value % 2 != 0 ? 0 - value / 2 : value / 2));
  }

  void take_type(uint32_t code, Values values) {
    using enum LlvmType::Kind;
    enum : uint8_t {
      entry_count = 1,
      float32 = 3,
      float64 = 4,
      opaque = 6,
      integer = 7,
      pointer_to = 8,
      float16 = 10,
      array_of = 11,
      vector_of = 12,
      unnamed_struct = 18,
      struct_name = 19,
      named_struct = 20
    };
    std::vector<LlvmType>& types = module_.types;
    switch (code) {
      case entry_count: return;
      case struct_name: next_name_ = text_of(values); return;
      case float16: return types.push_back({scalar, 16});
      case float32: return types.push_back({scalar, 32});
      case float64: return types.push_back({scalar, 64});
      case integer: return types.push_back({scalar, value_at(values, 0)});
      case pointer_to: return types.push_back({pointer, 0, {value_at(values, 0)}});
      case array_of: return types.push_back({array, value_at(values, 0), {value_at(values, 1)}});
      case vector_of: return types.push_back({vector, value_at(values, 0), {value_at(values, 1)}});
      case opaque:
      case unnamed_struct:
      case named_struct:  // The first value says whether it is packed.
        return types.push_back(
            {structure, 0, ids_of(values.subspan(values.empty() ? 0 : 1)), std::exchange(next_name_, {})});
      default: return types.push_back({});
    }
  }

  void take_metadata(uint32_t code, Values values) {
    enum : uint8_t {
      string = 1,
      value = 2,
      node = 3,
      name = 4,
      distinct_node = 5,
      kind = 6,
      named_node = 10
    };
    std::vector<Metadata>& metadata = module_.metadata;
    switch (code) {
      case kind: return;
      case name: next_name_ = text_of(values); return;
      case named_node:  // Unlike a node's, its ids count from 0.
        for (const uint64_t id : values)
          module_.named[next_name_].items.push_back(static_cast<uint32_t>(id + 1));
        return;
      case string: return metadata.push_back({.text = text_of(values)});
      case value: {
        const uint32_t id = value_at(values, 1);
        return metadata.push_back(
            {.type = value_at(values, 0), .number = id < numbers_.size() ? numbers_[id] : 0});
      }
      case node:
      case distinct_node: return metadata.push_back({.items = ids_of(values)});
      default: return metadata.push_back({});  // Debug information.
    }
  }

  BitReader bits_;
  LlvmModule module_;
  std::map<uint64_t, std::vector<Abbreviation>> shared_abbreviations_;  ///< By block.
  uint64_t described_block_ = 0;
  std::vector<uint32_t> numbers_;  ///< For each global and constant. It is zero for what is no integer.
  std::string next_name_;
};

}  // namespace

LlvmModule read_bitcode(std::string_view bytes) { return ModuleReader(bytes).read(); }

}  // namespace baker::dxil
