#include "compiler/translate/formats.hpp"

namespace baker {
namespace {

const OutputFormat* find_row(std::string_view OutputFormat::* column, std::string_view value) {
  const OutputFormat* found = std::ranges::find(output_formats, value, column);
  return found != std::end(output_formats) ? found : nullptr;
}

}  // namespace

std::string_view extension_of(std::string_view format) {
  if (format == reflection_format) return "json";
  const OutputFormat* known = find_format(format);
  return known != nullptr ? known->extension : format;
}

std::string_view format_with_extension(std::string_view extension) {
  const OutputFormat* known = find_row(&OutputFormat::extension, extension);
  return known != nullptr ? known->name : extension;
}

const OutputFormat* find_format(std::string_view name) { return find_row(&OutputFormat::name, name); }

}  // namespace baker
