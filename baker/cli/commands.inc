// COMMAND(name, summary), in the order of `baker --help`. Each is `int run_<name>(Arguments&)` in
// <name>.cpp, in namespace baker::cli. Blank lines keep related commands together.

// Baking
COMMAND(version, "Print the version")

// Projects

// Single files
COMMAND(opt, "Optimize SPIR-V modules")
COMMAND(glslc, "Compile GLSL files with the command line of glslc")

// Inspecting

// The cache
