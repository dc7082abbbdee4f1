// The library dxcompiler, with its interfaces' methods in their real order. It answers with the file
// `binary`.
#include <cstdint>

#include "tests/engine/stand_in_dxc.hpp"

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

namespace {

constexpr int32_t failed = -1;

// As in COM, no destructor is virtual. The objects are static, so nothing counts their references.
struct Unknown {
  virtual int32_t query_interface(const void* /*id*/, void** /*object*/) { return failed; }
  virtual uint32_t add_ref() { return 1; }
  virtual uint32_t release() { return 1; }

 protected:
  ~Unknown() = default;
};

int32_t give(Unknown& object, void** to) {
  *to = &object;
  return 0;
}

struct Blob final : Unknown {
  virtual const char* pointer() { return bytes.data(); }
  virtual size_t size() { return bytes.size(); }

  std::string bytes;
};

struct OperationResult final : Unknown {
  virtual int32_t get_status(int32_t* status) { return *status = 0; }
  virtual int32_t get_result(void** blob) { return give(binary, blob); }
  virtual int32_t get_error_buffer(void** blob) { return give(errors, blob); }

  Blob binary;
  Blob errors;
};

struct Compiler final : Unknown {
  Compiler() { log_event("load"); }

  virtual int32_t compile(const void* /*source*/, const wchar_t** arguments, uint32_t count,
                          void* /*includes*/, const void* /*id*/, void** answer) {
    if (count < 2 || std::wstring(arguments[1]) != L"ps_6_0") return failed;
    log_event("library");
    result.binary.bytes = stand_in_file("binary");
    return give(result, answer);
  }

  OperationResult result;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
EXPORTED int32_t DxcCreateInstance(const void* /*class_id*/, const void* /*interface_id*/, void** object) {
  static Compiler compiler;
  return give(compiler, object);
}
