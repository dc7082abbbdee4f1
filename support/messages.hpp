// Messages between this user's processes, over Unix sockets. Each is a 64-bit length and that many bytes.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "support/descriptor.hpp"
#include "support/result.hpp"

namespace baker {

bool send_message(int socket, std::string_view bytes, int passed_socket = -1);
/// Empty once the other end has closed.
std::optional<std::string> receive_message(int socket, Descriptor* passed_socket = nullptr);
/// Whether a message, or the end, comes within that time.
bool has_news(int socket, std::chrono::milliseconds patience);

/// The folder decides who may connect. Its path may be of any length, but the name must be short.
Result<Descriptor> listen_locally(const std::string& folder, const std::string& name);
/// None where nobody listens. A socket file that a dead process has left there is removed.
Descriptor connect_locally(const std::string& folder, const std::string& name);
/// Waits for a connection. Gives none after `stop_listening`.
Descriptor accept_locally(const Descriptor& listener);
void stop_listening(const Descriptor& listener);

}  // namespace baker
