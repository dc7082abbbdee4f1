// COMMAND(name, summary), in the order of `baker --help`. Each is `int run_<name>(Arguments&)` in
// <name>.cpp, in namespace baker::cli. Blank lines keep related commands together.

// Baking
COMMAND(bake, "Compile every permutation into a folder")
COMMAND(check, "Find errors in every permutation, and write nothing")

// Projects
COMMAND(init, "Write a manifest for a folder of shaders, or from a ShaderMake config file")
COMMAND(list, "List shaders and their permutations, without compiling")
COMMAND(serve, "Rebake on each save, and serve binaries over HTTP")
COMMAND(get, "Fetch a permutation from a running daemon")
COMMAND(usage, "Save and merge records of the permutations that clients ask for")

// Single files
COMMAND(opt, "Optimize SPIR-V modules")
COMMAND(glslc, "Compile files with the command line of glslc")

// Other tools' projects
COMMAND(shadermake, "Compile a config file with the command line of ShaderMake")

// Inspecting
COMMAND(explain, "Say why a permutation was rebaked, and how to reproduce it")
COMMAND(report, "Show the time, size and waste of each shader")

// The cache
COMMAND(cache, "Look after the cache, and carry it in a file")
COMMAND(keygen, "Make a key that signs what you share")

// Slurm
COMMAND(farm, "Bake with the nodes of a Slurm cluster")
COMMAND(task, "Do one node's share of that; Slurm starts it")

COMMAND(version, "Print the version")
