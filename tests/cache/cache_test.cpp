#include "cache/cache.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <random>
#include <thread>

#include "cache/inspect.hpp"
#include "cache/tables.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/seeds.hpp"

namespace baker::cache {
namespace {

Hash key(int number) { return hash_bytes(fmt::format("key {}", number)); }

/// Bytes that compress about as well as SPIR-V does.
std::string binary(int number) {
  std::mt19937 random(number);
  std::string bytes(4000, '\0');
  for (size_t at = 0; at < bytes.size(); at += 4) bytes[at] = static_cast<char>(random());
  return bytes;
}

/// Returns the entry that then stands, or the one offered where the cache keeps nothing.
Entry put(Cache& cache, const Hash& under, const std::string& bytes) {
  cache.store({{{under, {hash_bytes(bytes)}, bytes}}});
  return cache.find(under).value_or(Entry{hash_bytes(bytes)});
}

std::optional<std::string> get(Cache& cache, const Hash& under) {
  const std::optional<Entry> entry = cache.find(under);
  return entry ? cache.read(entry->binary) : std::nullopt;
}

/// What a bake does. Returns whether every byte that the cache gave was right.
bool bake(Cache& cache, int count) {
  bool right = true;
  for (int number = 0; number < count; ++number) {
    const std::optional<std::string> found = get(cache, key(number));
    if (found) right = right && *found == binary(number);
    if (!found) right = right && put(cache, key(number), binary(number)).binary == hash_bytes(binary(number));
  }
  return right;
}

struct CacheFolder : test::Scratch {
  const std::string file = path("cache.db");
  std::vector<std::string> warnings;

  Cache open() {
    return {file, [this](const std::string& message) { warnings.push_back(message); }};
  }
  void fill(int count) {
    Cache cache = open();
    REQUIRE(bake(cache, count));
  }
  void run_sql(const std::string& sql) const { Database(file).run_script(sql); }
};

}  // namespace

TEST_CASE("cache: entries, binaries and memos outlive the process that stored them") {
  CacheFolder folder;
  const Entry marked{hash_bytes("two"), std::string("a\0b", 3), "it uses an unknown opcode", false};
  {
    Cache cache = folder.open();
    CHECK_FALSE(folder.exists("cache.db"));
    cache.store({{{key(1), {hash_bytes("one")}, "one"},
                  {key(2), marked, "two"},
                  {key(3), {hash_bytes("one")}, "one"}}});
    cache.remember({{{key(1), "old"}, {key(1), "new"}, {key(2), ""}}});
  }
  Cache cache = folder.open();
  CHECK(cache.find(key(2)) == marked);
  CHECK_FALSE(cache.find(key(9)));
  CHECK(cache.find(key(1)) == Entry{hash_bytes("one")});
  CHECK(cache.read(marked.binary) == "two");
  CHECK(cache.recall(key(1)) == "new");
  CHECK(cache.recall(key(2)) == "");
  CHECK_FALSE(cache.recall(key(3)));
  CHECK(folder.warnings.empty());

  const Statistics figures = read_statistics(folder.file).value();
  CHECK(figures.entries == 3);
  CHECK(figures.unoptimized == 1);
  CHECK(figures.binaries == 2);
  CHECK(figures.binary_bytes == 6);
  CHECK(Database(folder.file).number("PRAGMA auto_vacuum") == 2);
}

TEST_CASE("cache: the first result under a key wins while it is whole") {
  CacheFolder folder;
  Cache cache = folder.open();
  put(cache, key(1), "first");
  CHECK(put(cache, key(1), "second").binary == hash_bytes("first"));
  CHECK(get(cache, key(1)) == "first");
  folder.run_sql("DELETE FROM blobs");
  CHECK(put(cache, key(1), "second").binary == hash_bytes("second"));
  CHECK(get(cache, key(1)) == "second");
}

TEST_CASE("cache: a damaged record is a miss and one warning, and the next store mends it") {
  const char* damage = GENERATE("UPDATE blobs SET data = (SELECT data FROM blobs WHERE rowid = 1)",
                                "UPDATE blobs SET data = x'00'", "UPDATE blobs SET size = 1 << 40",
                                "UPDATE entries SET binary = (SELECT min(hash) FROM blobs)",
                                "UPDATE entries SET warnings = 'x'", "UPDATE entries SET shareable = 0");
  CAPTURE(damage);
  CacheFolder folder;
  folder.fill(5);
  folder.run_sql(damage);
  CHECK_FALSE(verify(folder.file).damage.empty());
  folder.fill(5);
  CHECK(folder.warnings.size() == 1);
  CHECK(verify(folder.file).damage.empty());
}

TEST_CASE("cache: a reflection is stored once, is no binary, and must be whole for its entry to stand") {
  CacheFolder folder;
  Cache cache = folder.open();
  const auto store = [&](int number, const std::string& bytes) {
    cache.store(
        {{{key(number), {.binary = hash_bytes(bytes), .reflection = hash_bytes("{}")}, bytes, "{}"}}});
    return cache.find(key(number)).value();
  };
  const Entry first = store(1, "first");
  store(2, "other");
  CHECK(cache.find(key(1)) == first);
  CHECK(cache.read(first.reflection) == "{}");
  CHECK(store(1, "second") == first);
  CHECK(verify(folder.file).records == 5);
  CHECK(read_statistics(folder.file).value().binaries == 2);
  CHECK(read_statistics(folder.file).value().binary_bytes == 10);

  const auto [damage, fault] = GENERATE(table<std::string, std::string>({
      {"UPDATE blobs SET data = x'00' WHERE size = 2", "reflection "},
      {"DELETE FROM blobs WHERE size = 2", "entry "},
      {"UPDATE entries SET reflection = x'' WHERE binary = (SELECT hash FROM blobs WHERE rowid = 1)",
       "entry "},
  }));
  CAPTURE(damage);
  folder.run_sql(damage);
  CHECK(verify(folder.file).damage.at(0).starts_with(fault));
  CHECK(store(1, "second").binary == hash_bytes("second"));
  CHECK(cache.read(first.reflection) == "{}");
  CHECK(verify(folder.file).damage.empty());
}

TEST_CASE("cache: a damaged memo is forgotten") {
  CacheFolder folder;
  Cache cache = folder.open();
  cache.remember({{{key(1), "stamps"}}});
  folder.run_sql("UPDATE memos SET data = 'stumps'");
  CHECK_FALSE(cache.recall(key(1)));
  CHECK(verify(folder.file).damage.size() == 1);
}

TEST_CASE("cache: flipped bits never give a wrong byte") {
  CacheFolder original;
  original.fill(20);
  for (const uint64_t seed : test::seeds(25)) {
    std::mt19937_64 random(seed);
    std::string bytes = original.read("cache.db");
    for (int flip = 0; flip < 60; ++flip)
      bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
    CacheFolder folder;
    folder.write("cache.db", bytes);
    CAPTURE(seed);
    CHECK_FALSE(verify(folder.file).damage.empty());
    folder.fill(20);
    CHECK(folder.warnings.size() <= 1);
  }
}

TEST_CASE("cache: a damaged database is set aside, and a new one begins") {
  CacheFolder folder;
  folder.fill(20);
  const std::string truncated = folder.read("cache.db").substr(0, 10000);
  folder.write("cache.db", truncated);
  folder.fill(20);
  REQUIRE(folder.warnings.size() == 1);
  CHECK(folder.warnings[0].contains("cache.db.damaged"));
  CHECK(folder.read("cache.db.damaged") == truncated);
  CHECK(read_statistics(folder.file).value().entries == 20);
}

TEST_CASE("cache: a file that is not ours to write is left as it is") {
  CacheFolder folder;
  std::string reason;
  SECTION("a newer release's") {
    folder.fill(1);
    folder.run_sql("PRAGMA user_version = 99");
    reason = "a newer release";
  }
  SECTION("another program's") {
    folder.run_sql("CREATE TABLE notes (text)");
    reason = "another program";
  }
  SECTION("no database") {
    folder.write("cache.db", "void main() {}\n");
    reason = "not a database";
  }
  const std::string before = folder.read("cache.db");
  {
    Cache cache = folder.open();
    put(cache, key(1), "one");
    CHECK(get(cache, key(1)) == "one");
  }
  REQUIRE(folder.warnings.size() == 1);
  CHECK(folder.warnings[0].contains(reason));
  CHECK(verify(folder.file).damage.at(0).contains(reason));
  CHECK(folder.read("cache.db") == before);
}

TEST_CASE("cache: a path that cannot be made costs one warning") {
  CacheFolder folder;
  folder.write("file", "");
  int warnings = 0;
  Cache cache(folder.path("file/cache.db"), [&](const std::string&) { ++warnings; });
  CHECK(bake(cache, 3));
  CHECK(warnings == 1);
}

TEST_CASE("cache: a writer that never finishes blocks no reader, and costs one wait") {
  CacheFolder folder;
  folder.fill(2);
  Cache cache = folder.open();
  Database other(folder.file);
  other.run("BEGIN IMMEDIATE");
  CHECK(bake(cache, 200));
  CHECK((cache.find(key(0)) && cache.find(key(1)) && !cache.find(key(2))));
  CHECK(folder.warnings.size() == 1);
  other.run("COMMIT");
  put(cache, key(2), "kept");
  CHECK(get(cache, key(2)) == "kept");
}

TEST_CASE("cache: processes and threads make and fill one file together") {
  CacheFolder folder;
  constexpr int processes = 8;
  std::vector<pid_t> children;
  for (int number = 0; number < processes; ++number) {
    children.push_back(::fork());
    if (children.back() != 0) continue;
    std::atomic<bool> right = true;
    {
      Cache cache = folder.open();
      const auto work = [&] {
        if (!bake(cache, 40)) right = false;
      };
      const std::jthread threads[] = {std::jthread(work), std::jthread(work)};
    }
    ::_exit(right && folder.warnings.empty() ? 0 : 1);
  }
  for (const pid_t child : children) {
    int status = -1;
    ::waitpid(child, &status, 0);
    CHECK(status == 0);
  }
  CHECK(verify(folder.file).damage.empty());
  CHECK(read_statistics(folder.file).value().entries == 40);
}

TEST_CASE("cache: past its limit it drops what was used longest ago, and gives the space back") {
  CacheFolder folder;
  folder.fill(300);
  folder.run_sql("UPDATE entries SET last_used = 1");
  const uint64_t full = std::filesystem::file_size(folder.file);
  Cache cache = folder.open();
  cache.note_use({{key(0), key(150)}});
  put(cache, key(1000), binary(7));  // It shares its binary with an old one.
  CHECK(cache.evict(2 * full, 0) == 0);
  CHECK(cache.evict(full / 2, full / 8) > 250);
  CHECK(std::filesystem::file_size(folder.file) <= full / 7);
  CHECK(get(cache, key(0)) == binary(0));
  CHECK(get(cache, key(150)) == binary(150));
  CHECK(get(cache, key(1000)) == binary(7));
  CHECK(verify(folder.file).damage.empty());
  CHECK(folder.warnings.empty());
}

// Released formats must open for ever: add a fixture for a new version, and never change this one.
TEST_CASE("cache: a file in format 1 opens whole") {
  CacheFolder folder;
  std::filesystem::copy_file(test::source_path("tests/formats/fixtures/cache-1.db"), folder.file);
  const Verification result = verify(folder.file);
  CHECK(result.records == 6);
  CHECK(result.damage.empty());
  Cache cache = folder.open();
  CHECK(get(cache, key(1)) == binary(1));
  CHECK(get(cache, key(3)) == binary(1));
  CHECK(cache.find(key(2)) == Entry{hash_bytes(binary(2)), "a warning", "a reason", false});
  CHECK(cache.recall(key(1)) == "a memo");
  CHECK(folder.warnings.empty());
}

}  // namespace baker::cache
