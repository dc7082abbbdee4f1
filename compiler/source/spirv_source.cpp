#include "compiler/source/prepared.hpp"

namespace baker::source {

Prepared prepare_spirv(const SourceRequest& request, FileSet& files) {
  Prepared prepared{.text = {.name = request.path}};
  const Result<std::optional<FileContent>>& file = files.bytes_at(request.path);
  if (file && *file) {
    prepared.text.code = (*file)->bytes;
    prepared.summary.files = {{request.path, hash_bytes(prepared.text.code)}};
    prepared.summary.token_count = static_cast<uint32_t>(prepared.text.code.size() / 8);
  } else {
    prepared.summary.missing = {request.path};
    prepared.summary.diagnostics = {
        {.file = request.path, .message = file ? no_such_file : file.error().message}};
  }
  return prepared;
}

}  // namespace baker::source
