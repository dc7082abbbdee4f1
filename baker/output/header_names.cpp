#include "baker/output/header_names.hpp"

#include <fmt/core.h>

#include <cctype>

namespace baker::output {
namespace {

/// The keywords of both languages, and lower-case macros of common headers.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t char8_t"
    " class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " contract_assert decltype default delete do double dynamic_cast else enum explicit export extern false"
    " float for friend goto if inline int long mutable namespace new noexcept not not_eq nullptr operator or"
    " or_eq private protected public register reinterpret_cast requires restrict return short signed sizeof"
    " static static_assert static_cast struct switch template this thread_local throw true try typedef typeid"
    " typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq"
    " complex errno far interface linux near small stderr stdin stdout unix ";

/// The members of a key, and the namespace that they refer to.
constexpr std::string_view key_names = " axes axis_signature index name std ";

/// Other macros of the C library, <windows.h> and Xlib that a shader may well use as a name.
constexpr std::string_view common_macros =
    " ABSOLUTE ALTERNATE Above Always BUFSIZ Below Bool CALLBACK CHAR_BIT CONST Complex Convex DEBUG DELETE"
    " DIFFERENCE DOMAIN EOF ERROR FALSE FAR FLT_EPSILON FLT_MAX FLT_MIN False HUGE HUGE_VAL I IGNORE IN"
    " INFINITE INFINITY INT_MAX INT_MIN MAX_PATH M_E M_PI NAN NDEBUG NEAR None OPAQUE OPTIONAL OUT OVERFLOW"
    " RAND_MAX RELATIVE STRICT Status Success TRANSPARENT TRUE True UINT_MAX UNDERFLOW UNICODE VOID WIN32"
    " WINDING cdecl hyper i386 imaginary noreturn pascal ";

/// The names of the client library that a generated name can collide with.
constexpr std::string_view client_names =
    " BakerArtifact BakerAxis BakerCheck BakerClient BakerDiagnostic BakerError BakerErrorKind BakerEvent"
    " BakerEventKind BakerOptions BakerPack BakerRequest BakerShader BakerWatch ";

bool is_in(std::string_view list, std::string_view word) { return list.contains(fmt::format(" {} ", word)); }

/// The macros of <stddef.h> and <stdint.h>, by the patterns that the C standard reserves for them.
bool is_standard_macro(std::string_view name) {
  const size_t underscore = name.rfind('_');
  if (underscore == name.npos) return name == "NULL";
  if (!is_in(" MAX MIN C WIDTH ", name.substr(underscore + 1))) return false;
  std::string_view type = name.substr(0, underscore);
  if (is_in(" PTRDIFF SIG_ATOMIC SIZE WCHAR WINT ", type)) return true;
  if (type.starts_with('U')) type.remove_prefix(1);
  const std::string_view family = type.substr(0, type.find_last_not_of("0123456789") + 1);
  return family == type ? is_in(" INTMAX INTPTR ", type) : is_in(" INT INT_FAST INT_LEAST ", family);
}

/// The types of <stddef.h> and <stdint.h>.
bool is_standard_type(std::string_view name) {
  return name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint") ||
                                  is_in(" max_align_t nullptr_t ptrdiff_t size_t ", name));
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
char to_upper(char letter) { return static_cast<char>(std::toupper(static_cast<unsigned char>(letter))); }

}  // namespace

std::string snake_case_part(std::string_view text) {
  std::string words = text.size() > 1 && text[0] == '-' && is_digit(text[1]) ? "minus" : "";
  unsigned char previous = 0;
  for (const unsigned char letter : text) {
    const bool starts_word = !std::isalnum(previous) || (std::islower(previous) && std::isupper(letter));
    previous = letter;
    if (!std::isalnum(letter)) continue;
    if (starts_word && !words.empty()) words += '_';
    words += static_cast<char>(std::tolower(letter));
  }
  return words.empty() ? "none" : words;
}

std::string snake_case(std::string_view text) {
  const std::string words = snake_case_part(text);
  if (is_digit(words[0])) return 'v' + words;
  return is_in(reserved, words) || is_in(key_names, words) ? words + '_' : words;
}

std::string upper_case(std::string identifier) {
  for (char& letter : identifier) letter = to_upper(letter);
  return identifier;
}

std::string camel_case(std::string_view identifier) {
  std::string words;
  char previous = '_';
  for (const char letter : identifier) {
    if (letter != '_') words += previous == '_' ? to_upper(letter) : letter;
    previous = letter;
  }
  return words;
}

std::string namespace_name(const std::string& name) {
  // A namespace shares the global scope with `main` and with the standard types.
  const bool is_taken = is_in(reserved, name) || is_in(key_names, name) || name == "main" ||
                        is_standard_type(name) || !is_declarable(name);
  return is_taken ? name + '_' : name;
}

bool is_declarable(std::string_view identifier) {
  return !identifier.empty() && !is_digit(identifier[0]) && !is_standard_macro(identifier) &&
         !is_in(client_names, identifier);
}

std::string source_identifier(std::string_view text, std::string_view fallback) {
  std::string name;
  bool is_after_punctuation = false;
  for (const unsigned char letter : text) {
    const bool is_allowed = std::isalnum(letter) || letter == '_';
    if (is_allowed && is_after_punctuation && !name.empty()) name += '_';
    if (is_allowed) name += static_cast<char>(letter);
    is_after_punctuation = !is_allowed;
  }
  const size_t start = name.find_first_not_of('_');
  if (start == name.npos) return std::string(fallback);
  // The compiler's own names, such as _Bool and __LINE__, start with two underscores, or one and a capital.
  if (start > 1 || std::isupper(static_cast<unsigned char>(name[start]))) name.erase(0, start);
  if (is_digit(name[0])) return 'v' + name;
  const bool is_taken = is_in(reserved, name) || is_in(common_macros, name) || is_standard_macro(name) ||
                        is_standard_type(name);
  return is_taken ? name + '_' : name;
}

std::string NameScope::claim(const std::string& identifier) {
  std::string name = identifier;
  for (int number = 2; !taken_.insert(name).second; ++number)
    name = fmt::format("{}{}{}", identifier, identifier.ends_with('_') ? "" : "_", number);
  return name;
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char letter : text) {
    // Two question marks may start a trigraph.
    const bool is_plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
    literal += is_plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
  }
  return literal + '"';
}

}  // namespace baker::output
