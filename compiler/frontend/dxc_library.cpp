// dxcompiler has a COM interface on every system. The few methods that we need are called by their positions
// in the objects' tables, so that building baker takes none of dxc's headers.
#include "compiler/frontend/dxc_library.hpp"

#include <algorithm>
#include <array>

#include "support/shared_library.hpp"

namespace baker {
namespace {

struct Guid {
  uint32_t first;
  uint16_t second;
  uint16_t third;
  std::array<uint8_t, 8> rest;
};

constexpr Guid clsid_dxc_compiler{
    0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
constexpr Guid iid_dxc_compiler3{
    0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
constexpr Guid iid_dxc_operation_result{
    0xcedb484a, 0xd4e9, 0x445a, {0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2}};

// The positions of methods. IUnknown has the first three.
constexpr size_t unknown_release = 2;
constexpr size_t compiler_compile = 3;
constexpr size_t result_get_status = 3;
constexpr size_t result_get_result = 4;
constexpr size_t result_get_error_buffer = 5;
constexpr size_t blob_get_buffer_pointer = 3;
constexpr size_t blob_get_buffer_size = 4;

using HResult = int32_t;  ///< A failure is negative.
using CreateInstance = HResult(const Guid* class_id, const Guid* interface_id, void** object);

struct DxcBuffer {
  const void* bytes;
  size_t size;
  uint32_t code_page = 65001;  // UTF-8
};

class ComObject {
 public:
  ComObject() = default;
  ComObject(const ComObject&) = delete;
  ComObject& operator=(const ComObject&) = delete;
  ~ComObject() {
    if (object_ != nullptr) call<uint32_t>(unknown_release);
  }

  /// For a call that returns the object.
  void** address() { return &object_; }
  explicit operator bool() const { return object_ != nullptr; }

  template <class Return, class... Arguments>
  Return call(size_t position, Arguments... arguments) const {
    void* const* table = *static_cast<void* const* const*>(object_);
    return reinterpret_cast<Return (*)(void*, Arguments...)>(table[position])(object_, arguments...);
  }

 private:
  void* object_ = nullptr;
};

std::string blob_from(const ComObject& result, size_t getter) {
  ComObject blob;
  if (result.call<HResult>(getter, blob.address()) < 0 || !blob) return {};
  const auto size = blob.call<size_t>(blob_get_buffer_size);
  return size == 0 ? std::string() : std::string(blob.call<const char*>(blob_get_buffer_pointer), size);
}

/// Null if it cannot be loaded.
CreateInstance* load(const ExternalCompiler& dxc) {
  CreateInstance* create = nullptr;
  for (const Path& path : dxc.loadable_libraries) {
    const Result<SharedLibrary> library = SharedLibrary::load_file(path);
    if (!library) return nullptr;
    create = library->function<CreateInstance>("DxcCreateInstance");
  }
  // What was loaded must be what was identified.
  const auto is_unchanged = [](const CompilerFile& file) { return stamp_of(file.path) == file.stamp; };
  return std::ranges::all_of(dxc.files, is_unchanged) ? create : nullptr;
}

bool is_ascii(const std::string& word) {
  return std::ranges::all_of(word, [](unsigned char letter) { return letter < 0x80; });
}

}  // namespace

std::optional<LibraryRun> run_dxc_library(const ExternalCompiler& dxc, std::span<const std::string> words,
                                          std::string_view text) {
  if (dxc.loadable_libraries.empty() || !dxc.identity || !std::ranges::all_of(words, is_ascii))
    return std::nullopt;
  static const Hash loaded = *dxc.identity;
  static CreateInstance* const create = load(dxc);
  ComObject compiler;
  if (create == nullptr || loaded != *dxc.identity ||
      create(&clsid_dxc_compiler, &iid_dxc_compiler3, compiler.address()) < 0)
    return std::nullopt;

  std::vector<std::wstring> wide_words;
  for (const std::string& word : words) wide_words.emplace_back(word.begin(), word.end());
  std::vector<const wchar_t*> arguments;
  for (const std::wstring& word : wide_words) arguments.push_back(word.c_str());
  const DxcBuffer source{text.data(), text.size()};
  void* const no_include_handler = nullptr;
  ComObject result;
  HResult status = 0;
  if (compiler.call<HResult>(compiler_compile, &source, arguments.data(),
                             static_cast<uint32_t>(arguments.size()), no_include_handler,
                             &iid_dxc_operation_result, result.address()) < 0 ||
      !result || result.call<HResult>(result_get_status, &status) < 0)
    return std::nullopt;
  LibraryRun run{{status < 0 ? 1 : 0, blob_from(result, result_get_error_buffer)},
                 blob_from(result, result_get_result)};
  std::erase(run.finished.output, '\0');
  return run;
}

}  // namespace baker
