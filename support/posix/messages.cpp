#include "support/posix/messages.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include "support/posix/kernel.hpp"

namespace baker {
namespace {

/// The length that starts a message, with room to pass a socket as SCM_RIGHTS data.
struct MessageHeader {
  uint64_t length = 0;
  iovec part{&length, sizeof length};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
  msghdr message{.msg_iov = &part, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
};

}  // namespace

bool send_message(int socket, std::string_view bytes, int passed_socket) {
  MessageHeader header{.length = bytes.size()};
  if (passed_socket >= 0) {
    cmsghdr* rights = CMSG_FIRSTHDR(&header.message);
    *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), &passed_socket, sizeof(int));
  } else {
    header.message.msg_control = nullptr;
    header.message.msg_controllen = 0;
  }
  if (posix::uninterrupted([&] { return ::sendmsg(socket, &header.message, MSG_NOSIGNAL); }) !=
      sizeof header.length)
    return false;
  while (!bytes.empty()) {
    const ssize_t count =
        posix::uninterrupted([&] { return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL); });
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

std::optional<std::string> receive_message(int socket, FileDescriptor* passed_socket) {
  MessageHeader header;
  if (posix::uninterrupted([&] { return ::recvmsg(socket, &header.message, MSG_WAITALL); }) !=
      sizeof header.length)
    return {};
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header.message); rights != nullptr && passed_socket != nullptr) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    *passed_socket = FileDescriptor(number);
  }
  std::string bytes(header.length, '\0');
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t count =
        posix::uninterrupted([&] { return ::recv(socket, &bytes[filled], bytes.size() - filled, 0); });
    if (count <= 0) return {};
    filled += count;
  }
  return bytes;
}

bool is_readable(int socket, std::chrono::milliseconds timeout) {
  pollfd watched{.fd = socket, .events = POLLIN};
  return posix::uninterrupted([&] { return ::poll(&watched, 1, static_cast<int>(timeout.count())); }) != 0;
}

}  // namespace baker
