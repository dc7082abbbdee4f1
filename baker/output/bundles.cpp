#include "baker/output/bundles.hpp"

#include <ranges>
#include <unordered_map>

#include "baker/output/artifact_writer.hpp"
#include "baker/output/headers.hpp"
#include "baker/output/pack.hpp"
#include "baker/output/struct_header.hpp"

namespace baker::output {
namespace {

/// In 64-bit words, which align it, and compile far sooner than bytes.
std::string embedded(std::string_view pack, const std::string& name) {
  std::string text = fmt::format(R"({0}
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {{
#endif
extern const size_t {1}_pack_size;
extern const uint64_t {1}_pack[];
const size_t {1}_pack_size = {2};
const uint64_t {1}_pack[] = {{)",
                                 generated_notice, name, pack.size());
  for (size_t at = 0; at < pack.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    pack.copy(reinterpret_cast<char*>(&word), sizeof word, at);
    text += fmt::format("{}{:#x},", at % 64 == 0 ? "\n" : "", word);
  }
  return text + "\n};\n#ifdef __cplusplus\n}\n#endif\n";
}

bool starts_like_embedded_pack(std::string_view start) {
  return start.starts_with(generated_notice) && !start.contains("#pragma once");
}

constexpr FileKind pack_kind{"pack", [](std::string_view start) { return start.starts_with(pack_magic); }};
constexpr FileKind embed_kind{"embedded pack", starts_like_embedded_pack};
constexpr FileKind header_kind{"header that baker made", [](std::string_view start) {
                                 return start.starts_with(generated_notice) &&
                                        !starts_like_embedded_pack(start);
                               }};

struct Bundle {
  Path path;
  const FileKind* kind = nullptr;
  std::string bytes;
};

/// A pack or an embedded one that is to be written.
struct PackFile {
  Path path;
  const FileKind* kind = nullptr;
  std::vector<std::string> backends;  ///< Empty for all.
};

std::vector<PackFile> pack_files(const BundleRequest& request, const config::Project& project) {
  constexpr std::string_view placeholder = "{backend}";
  std::vector<PackFile> files;
  for (const auto& [pattern, kind] : {std::pair(request.embed, &embed_kind), {request.pack, &pack_kind}}) {
    if (!pattern.contains(placeholder) || project.backends.empty()) {
      if (!pattern.empty()) files.push_back({pattern, kind, request.backends});
      continue;
    }
    for (const config::Backend& backend : project.backends) {
      if (!request.backends.empty() && std::ranges::count(request.backends, backend.name) == 0) continue;
      std::string path = pattern;
      for (size_t at = 0; (at = path.find(placeholder, at)) != path.npos;)
        path.replace(at, placeholder.size(), backend.name);
      files.push_back({path, kind, {backend.name}});
    }
  }
  return files;
}

Result<std::string> pack_of_folder(const config::Project& project, std::span<const std::string> backends,
                                   const Index& index, const Path& folder, bool compress) {
  std::vector<PackShader> shaders;
  std::unordered_map<Hash, Path> files;
  for (const config::Shader& shader : project.shaders) {
    if (!backends.empty() && std::ranges::count(backends, shader.backend) == 0) continue;
    PackShader& packed = shaders.emplace_back(PackShader{.shader = &shader, .backend = shader.backend});
    for (const auto& [number, artifacts] : index.at(shader.id()).permutations) {
      packed.permutations.push_back({number, {artifacts.begin(), artifacts.end()}});
      // A pack is shipped, and a PDB holds the source.
      std::erase_if(packed.permutations.back().artifacts,
                    [](const ArtifactRef& each) { return each.format == pdb_format; });
      for (const IndexFile& each : artifacts) files.try_emplace(each.content, folder / each.path);
    }
  }
  const auto read = [&](const Hash& content) { return read_file(files.at(content)); };
  return make_pack(shaders, read, compress ? PackCompression::zstd : PackCompression::none);
}

Result<std::vector<Bundle>> make_packs(const BundleRequest& request, const config::Project& project,
                                       const Index& index, const Path& folder) {
  std::vector<Bundle> packs;
  std::map<std::vector<std::string>, std::string> made;  // A pack may be both written and embedded.
  for (const auto& [path, kind, backends] : pack_files(request, project)) {
    if (!made.contains(backends)) {
      Result<std::string> pack = pack_of_folder(project, backends, index, folder, request.compress);
      if (!pack) return failure_of(pack);
      made[backends] = std::move(*pack);
    }
    // The embedded packs come first, so nothing needs these bytes afterwards.
    packs.push_back(
        {path, kind,
         kind == &embed_kind ? embedded(made[backends], request.name) : std::move(made[backends])});
  }
  return packs;
}

bool is_for_c(const std::string& path) { return path.ends_with(".h"); }

Result<std::vector<Bundle>> make_headers(const BundleRequest& request, const config::Project& project) {
  std::vector<Bundle> headers;
  for (const std::string& path : request.headers) {
    Result<std::string> text =
        (is_for_c(path) ? c_header : cpp_header)(project, request.name, !request.embed.empty());
    if (!text) return failure_of(text);
    headers.push_back({path, &header_kind, std::move(*text)});
  }
  return headers;
}

Bundle make_struct_header(const std::string& path, const std::string& name,
                          std::span<const ReflectedPermutations> reflections) {
  return {path, &header_kind,
          struct_header(reflections, name, is_for_c(path) ? HeaderLanguage::c : HeaderLanguage::cpp)};
}

Result<std::vector<engine::FileDependency>> write_all(std::span<const Bundle> headers,
                                                      std::span<const Bundle> from_shaders,
                                                      WriteGuard& guard) {
  const std::span<const Bundle> all[] = {headers, from_shaders};
  for (const Bundle& each : all | std::views::join) {
    if (const Result<void> allowed = guard.check(each.path, each.kind); !allowed) return failure_of(allowed);
  }
  std::vector<engine::FileDependency> written;
  for (const Bundle& each : all | std::views::join) {
    const Result<engine::FileState> file = write_if_different(each.path, each.bytes, Link::follow);
    if (!file) return failure_of(file);
    written.push_back({each.path, engine::FileUse::content, *file});
  }
  return written;
}

/// For a symbolic link, this removes the target and keeps the link.
void remove_bundle(const Path& path, const FileKind& kind, WriteGuard& guard) {
  if (is_regular_file(path) && stamp_of(path).value_or(FileStamp{}).size != 0 && guard.check(path, &kind))
    std::ignore = remove_file(canonical_path(path));
}

}  // namespace

std::vector<Path> BundleRequest::paths() const {
  std::vector<Path> all(headers.begin(), headers.end());
  all.insert(all.end(), structs.begin(), structs.end());
  if (!pack.empty()) all.emplace_back(pack);
  if (!embed.empty()) all.emplace_back(embed);
  return all;
}

Result<std::vector<engine::FileDependency>> write_bundles(const BundleRequest& request,
                                                          const config::Project& project, const Index& index,
                                                          const Path& folder,
                                                          std::span<const ReflectedPermutations> reflections,
                                                          WriteGuard& guard) {
  const Result<std::vector<Bundle>> headers = make_headers(request, project);
  Result<std::vector<Bundle>> from_shaders =
      headers ? make_packs(request, project, index, folder) : failure_of(headers);
  if (!from_shaders) {
    remove_packs(request, project, guard);
    remove_struct_headers(request, guard);
    return failure_of(from_shaders);
  }
  for (const std::string& path : request.structs)
    from_shaders->push_back(make_struct_header(path, request.name, reflections));
  Result<std::vector<engine::FileDependency>> written = write_all(*headers, *from_shaders, guard);
  if (written) return written;
  for (const auto& [path, kind, bytes] : *from_shaders) {
    engine::FileState right = with_content(hash_bytes(bytes));
    if (!engine::is_unchanged(path, engine::FileUse::content, right)) remove_bundle(path, *kind, guard);
  }
  return written;
}

Result<void> write_key_headers(const BundleRequest& request, const config::Project& project,
                               WriteGuard& guard) {
  const Result<std::vector<Bundle>> headers = make_headers(request, project);
  if (!headers) return failure_of(headers);
  const Result<std::vector<engine::FileDependency>> written = write_all(*headers, {}, guard);
  if (!written) return failure_of(written);
  return {};
}

void remove_struct_headers(const BundleRequest& request, WriteGuard& guard) {
  for (const std::string& path : request.structs) remove_bundle(path, header_kind, guard);
}

void remove_packs(const BundleRequest& request, const config::Project& project, WriteGuard& guard) {
  for (const PackFile& each : pack_files(request, project)) remove_bundle(each.path, *each.kind, guard);
}

}  // namespace baker::output
