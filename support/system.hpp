// Small facts about the machine and this process.
#pragma once

namespace baker {

/// The cores that this process may run on.
unsigned core_count();

}  // namespace baker
