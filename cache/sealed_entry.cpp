#include "cache/sealed_entry.hpp"

#include "support/compression.hpp"
#include "support/serialize.hpp"

namespace baker::cache {
namespace {

/// Also starts what is signed, so that no other signed thing can pass for a record.
constexpr std::string_view magic = "BAKERENT1";
constexpr int zstd_level = 3;

struct Record {
  Hash key;
  std::string binary_sha256;
  std::string reflection_sha256;
  std::string warnings;
  bool shareable = true;
};

struct Sealed {
  Record record;
  Signature signature;
  std::string binary;  ///< Compressed, like the reflection.
  std::string reflection;
};

std::string message_of(const Record& record) { return std::string(magic) + serialize(record); }

}  // namespace

WholeEntry make_whole_entry(const Hash& key, Entry entry, std::string binary, std::string reflection) {
  entry.binary = hash_bytes(binary);
  entry.reflection = reflection.empty() ? Hash{} : hash_bytes(reflection);
  return {key, std::move(entry), std::move(binary), std::move(reflection)};
}

bool may_share(const Entry& entry, const Trust& trust) {
  return entry.unoptimized_because.empty() && (entry.shareable || trust.shares_debug);
}

std::optional<WholeEntry> with_content(Cache& cache, const Hash& key, Entry entry) {
  std::optional<std::string> binary = cache.read(entry.binary);
  std::optional<std::string> reflection = entry.reflection == Hash{} ? "" : cache.read(entry.reflection);
  if (!binary || !reflection) return std::nullopt;
  return WholeEntry{key, std::move(entry), std::move(*binary), std::move(*reflection)};
}

std::optional<std::string> seal(Cache& cache, const Hash& key, const Trust& trust) {
  const std::optional<Entry> entry = cache.find(key);
  if (!entry || !entry->signer.empty() || !may_share(*entry, trust)) return std::nullopt;
  const std::optional<WholeEntry> whole = with_content(cache, key, *entry);
  if (!whole || whole->binary.size() + whole->reflection.size() > max_shared_bytes / 2) return std::nullopt;
  const Record record{key, sha256(whole->binary), sha256(whole->reflection), entry->warnings,
                      entry->shareable};
  return std::string(magic) +
         serialize(Sealed{record, trust.sign(message_of(record)), compress(whole->binary, zstd_level),
                          compress(whole->reflection, zstd_level)});
}

Result<WholeEntry> unseal(std::string_view bytes, const Hash& key, const Trust* trust) {
  Result<Sealed> sealed = deserialize<Sealed>(bytes.starts_with(magic) ? bytes.substr(magic.size()) : "");
  if (!sealed) return fail("damaged or tampered with");
  const Record& record = sealed->record;
  const Signature& signature = sealed->signature;
  const Trust lenient{.keys = {{.bytes = signature.signer}}, .allows_unsigned = true};
  if (const Result<void> checked = (trust ? *trust : lenient).check(signature, message_of(record)); !checked)
    return failure_of(checked);
  if (record.key != key) return fail("made for another key");
  std::optional<std::string> binary = decompress(sealed->binary, max_shared_bytes);
  std::optional<std::string> reflection = decompress(sealed->reflection, max_shared_bytes);
  if (!binary || !reflection || sha256(*binary) != record.binary_sha256 ||
      sha256(*reflection) != record.reflection_sha256)
    return fail("damaged or tampered with");
  return make_whole_entry(key,
                          {.warnings = record.warnings,
                           .shareable = record.shareable,
                           .signer = signature.signer.empty() ? unsigned_from_a_remote : signature.signer},
                          std::move(*binary), std::move(*reflection));
}

}  // namespace baker::cache
