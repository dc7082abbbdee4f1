// One thread moves the bytes of all connections, so a slow client delays no one. Handlers run on a pool.
#include "baker/daemon/http_server.hpp"

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>

namespace baker::daemon {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;

constexpr uint32_t max_header_bytes = 32 << 10;
constexpr std::chrono::seconds idle_limit(60);

Request request_of(const http::request<http::empty_body>& message) {
  Request request{std::string(message.method_string()), std::string(message.target())};
  for (const auto& field : message) {
    std::string name(field.name_string());
    for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    request.headers[name] = std::string(field.value());
  }
  return request;
}

awaitable<void> send(beast::tcp_stream& stream, Response response, bool keep_alive, bool with_body) {
  http::response<http::string_body> message;
  message.result(response.status);
  for (const auto& [name, value] : response.headers) message.set(name, value);
  message.keep_alive(keep_alive);
  if (message.result() != http::status::not_modified) message.content_length(response.body.size());
  if (with_body) message.body() = std::move(response.body);
  stream.expires_after(idle_limit);
  co_await http::async_write(stream, message, use_awaitable);
}

awaitable<Response> answer(const HttpServer::Handler& handler, const Request& request) {
  try {
    co_return handler(request);
  } catch (const std::exception& error) {
    co_return Response{.status = 500, .body = error.what()};
  }
}

/// An exception, which means that the client has gone or is too slow, closes the connection.
awaitable<void> converse(tcp::socket socket, const HttpServer::Handler& handler, asio::thread_pool& pool) {
  socket.set_option(tcp::no_delay(true));
  beast::tcp_stream stream(std::move(socket));
  beast::flat_buffer buffer;
  for (bool keep_alive = true; keep_alive;) {
    http::request_parser<http::empty_body> parser;
    parser.header_limit(max_header_bytes);
    stream.expires_after(idle_limit);
    Response response;
    try {
      co_await http::async_read_header(stream, buffer, parser, use_awaitable);
    } catch (const boost::system::system_error& error) {
      if (error.code() == http::error::end_of_stream || error.code() == beast::error::timeout) co_return;
      response.status = error.code() == http::error::header_limit ? 431 : 400;
    }
    const Request request = request_of(parser.get());
    // No route takes a body, so one is not read, and the connection cannot be used again.
    keep_alive = parser.is_done() && parser.keep_alive();
    if (response.status == 200)
      response = co_await asio::co_spawn(pool, answer(handler, request), use_awaitable);
    co_await send(stream, std::move(response), keep_alive, request.method != "HEAD");
  }
}

awaitable<void> accept_all(tcp::acceptor& acceptor, const HttpServer::Handler& handler,
                           asio::thread_pool& pool) {
  asio::steady_timer pause(acceptor.get_executor());
  for (;;) {
    try {
      tcp::socket socket = co_await acceptor.async_accept(use_awaitable);
      asio::co_spawn(acceptor.get_executor(), converse(std::move(socket), handler, pool), asio::detached);
      continue;
    } catch (const boost::system::system_error&) {
      pause.expires_after(std::chrono::milliseconds(100));  // Out of descriptors, until a client leaves.
    }
    co_await pause.async_wait(use_awaitable);
  }
}

class BeastServer final : public HttpServer {
 public:
  explicit BeastServer(const Address& address)
      : acceptor_(context_, {asio::ip::make_address(address.host), address.port}) {}

  Address address() const override {
    const tcp::endpoint endpoint = acceptor_.local_endpoint();
    return {endpoint.address().to_string(), endpoint.port()};
  }

  void run(const Handler& handler, unsigned handler_threads) override {
    asio::thread_pool pool(handler_threads);
    asio::co_spawn(context_, accept_all(acceptor_, handler, pool), asio::detached);
    signals_.async_wait([this](const boost::system::error_code&, int) { context_.stop(); });
    context_.run();
    signals_.clear();
    acceptor_.close();
    pool.join();
  }

 private:
  asio::io_context context_{1};
  asio::signal_set signals_{context_, SIGINT, SIGTERM};
  tcp::acceptor acceptor_;
};

}  // namespace

Result<Address> Address::parse(const std::string& text) {
  const size_t colon = text.rfind(':');
  Address address{text.substr(0, colon)};
  const char* last = text.data() + text.size();
  const auto [end, fault] = std::from_chars(text.data() + colon + 1, last, address.port);
  if (colon == text.npos || fault != std::errc() || end != last) {
    return fail("'{}' is not HOST:PORT, such as 127.0.0.1:8080", text);
  }
  std::string& host = address.host;
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (host == "localhost") host = "127.0.0.1";
  boost::system::error_code not_numeric;
  if (asio::ip::make_address(host, not_numeric).is_loopback()) return address;
  return fail("'{}' is not a loopback address; use 127.0.0.1, [::1] or localhost", host);
}

std::string Address::url() const {
  return fmt::format("http://{}:{}", host.contains(':') ? '[' + host + ']' : host, port);
}

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Address& address) {
  try {
    return std::make_unique<BeastServer>(address);
  } catch (const boost::system::system_error& error) {
    return fail("cannot listen on {}: {}", address.url(), error.code().message());
  }
}

}  // namespace baker::daemon
