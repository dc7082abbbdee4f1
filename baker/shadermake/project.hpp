// From a call and its config file to a project for the engine.
#pragma once

#include "baker/shadermake/call.hpp"
#include "config/shadermake_config.hpp"

namespace baker::shadermake {

/// It has one shader, without axes, for each of the lines. Its root is the working folder.
Result<config::Project> make_project(const Call& call, std::span<const config::ShaderMakeLine> lines);

}  // namespace baker::shadermake
