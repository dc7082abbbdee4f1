#include "baker/cli/commands.hpp"
#include "cache/keys.hpp"
#include "support/file_stamp.hpp"
#include "support/files.hpp"

namespace baker::cli {

int run_keygen(Arguments& arguments) {
  std::string name = "baker";
  std::string folder = ".";
  arguments.positional("NAME", name,
                       "Name the key after its owner, such as the studio. The default is baker.");
  arguments.option("-o,--output", "DIR", folder,
                   "Write NAME.key and NAME.pub to this folder. The default is the current one.");
  if (const std::optional<int> status = arguments.parse()) return *status;
  const Result<cache::SigningKey> key = cache::SigningKey::generate(name);
  if (!key) return report(key.error(), exit_usage);

  const std::string stem = (Path(folder) / name).normal();
  for (const std::string& path : {stem + ".key", stem + ".pub"}) {
    if (stamp_of(path)) return report({path + " exists, and a key is never replaced"});
  }
  if (const Result<void> made = make_folders(Path(stem).parent()); !made) return report(made.error());
  const std::string public_text = key->public_key().text() + '\n';
  Result<void> written = replace_private_file(stem + ".key", key->secret_text() + '\n');
  if (written) written = replace_file(stem + ".pub", public_text);
  if (!written) return report(written.error());
  fmt::print(stderr, "Keep {0}.key secret. Give {0}.pub, or this line, to those who are to trust you:\n",
             stem);
  fmt::print("{}", public_text);
  return exit_done;
}

}  // namespace baker::cli
