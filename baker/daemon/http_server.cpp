// One thread does the I/O of all connections, so a slow client delays no one. Beast only parses: its
// streams would have to be compiled twice, for TLS and without.
#include "baker/daemon/http_server.hpp"

#include <fmt/core.h>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <set>

#include "cache/signed_entry.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace baker::daemon {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using RequestParser = http::request_parser<http::string_body>;

constexpr uint32_t max_header_bytes = 32 << 10;
constexpr uint32_t max_body_bytes = 32 << 10;
constexpr size_t max_connections = 4096;
constexpr size_t read_size = 4096;
constexpr unsigned general_threads = 2;
constexpr std::chrono::seconds heartbeat_interval(15);
/// How long a closing connection waits for the client to close its side.
constexpr std::chrono::seconds linger_timeout(2);
/// After SIGINT or SIGTERM, the process ends within this time, even if a thread is stuck.
constexpr std::chrono::seconds shutdown_grace_period(5);
/// After a write, an event stream pauses for this long times the number of streams. Together the streams then
/// take only a small share of a core, and a single one has almost no latency.
constexpr std::chrono::microseconds throttle_per_stream(200);

/// Reading and writing throw when the client has gone or is too slow, which ends the connection.
class Connection {
 public:
  Connection(tcp::socket socket, asio::ssl::context* tls) : socket_(std::move(socket)) {
    if (tls != nullptr) tls_.emplace(socket_, *tls);
  }

  awaitable<void> open() {
    socket_.set_option(tcp::no_delay(true));
    if (tls_) co_await tls_->async_handshake(asio::ssl::stream_base::server, use_awaitable);
  }

  awaitable<size_t> read_some(asio::mutable_buffer into) {
    return tls_ ? tls_->async_read_some(into, use_awaitable) : socket_.async_read_some(into, use_awaitable);
  }

  awaitable<size_t> write(std::string_view head, std::string_view body = {}) {
    const std::array parts{asio::buffer(head), asio::buffer(body)};
    return tls_ ? asio::async_write(*tls_, parts, use_awaitable)
                : asio::async_write(socket_, parts, use_awaitable);
  }

  /// Returns when the client has closed its side.
  awaitable<void> drain() {
    std::array<char, 512> ignored;
    try {
      for (;;) co_await read_some(asio::buffer(ignored));
    } catch (const boost::system::system_error&) {
      close();
    }
  }

  /// Closing with bytes unread would reset the connection, and the client might lose the response.
  awaitable<void> finish() {
    deadline = Clock::now() + linger_timeout;
    watchdog.cancel();
    if (tls_) {
      co_await tls_->async_shutdown(use_awaitable);
    } else {
      socket_.shutdown(tcp::socket::shutdown_send);
      co_await drain();
    }
  }

  bool is_open() const { return socket_.is_open(); }
  NativeSocket native_socket() { return socket_.native_handle(); }

  void close() {
    error_code ignored;
    socket_.close(ignored);
    watchdog.cancel();
    stream_timer.cancel();
  }

 private:
  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;

 public:
  Clock::time_point deadline = Clock::time_point::max();
  asio::steady_timer watchdog{socket_.get_executor()};
  asio::steady_timer stream_timer{socket_.get_executor()};  ///< Cancelled when an event is published.
  bool is_answering = false;
};

/// Returns whether the time ran out before the timer was cancelled.
awaitable<bool> sleep(asio::steady_timer& timer, Clock::duration time) {
  timer.expires_after(time);
  error_code cancelled;
  co_await timer.async_wait(asio::redirect_error(use_awaitable, cancelled));
  co_return !cancelled;
}

Request request_of(const RequestParser::value_type& message) {
  Request request{std::string(message.method_string()), std::string(message.target())};
  for (const auto& field : message) {
    std::string name(field.name_string());
    for (char& letter : name) letter = to_lower(letter);
    std::string& value = request.headers[name];
    value.append(value.empty() ? "" : ", ").append(field.value().data(), field.value().size());
  }
  return request;
}

Response refusal_of(const error_code& error) {
  if (error == http::error::header_limit) return refusal(431, "the headers may have 32 KiB");
  if (error == http::error::body_limit)
    return refusal(413, "a body may have 32 KiB, or 64 MiB from one who may write to the shared cache");
  return refusal(400, "this is not HTTP: " + error.message());
}

std::string head_of(const Response& response, bool keep_alive) {
  std::string head =
      fmt::format("HTTP/1.1 {} {}\r\nConnection: {}\r\nX-Content-Type-Options: nosniff\r\n", response.status,
                  std::string(http::obsolete_reason(http::int_to_status(response.status))),
                  keep_alive ? "keep-alive" : "close");
  for (const auto& [name, value] : response.headers) head.append(name).append(": ").append(value) += "\r\n";
  if (response.status != 304 && !response.stream) {
    head += fmt::format("Content-Length: {}\r\n", response.body ? response.body->size() : 0);
  }
  return head += "\r\n";
}

awaitable<Response> make(const Deferred& deferred) {
  try {
    co_return deferred.make();
  } catch (const std::exception& error) {
    co_return refusal(500, error.what());
  }
}

Result<asio::ssl::context> load_tls(const ServerOptions& options) {
  const Result<std::string> certificate = read_file(options.certificate_file);
  const Result<std::string> key = read_file(options.key_file);
  if (!certificate || !key) return failure_of(certificate ? key : certificate);
  asio::ssl::context tls(asio::ssl::context::tls_server);
  SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
  error_code error;
  tls.use_certificate_chain(asio::buffer(*certificate), error);
  if (error) return fail("{} is not a PEM certificate: {}", options.certificate_file, error.message());
  tls.use_private_key(asio::buffer(*key), asio::ssl::context::pem, error);
  if (error || SSL_CTX_check_private_key(tls.native_handle()) != 1) {
    return fail("{} is not the PEM key of {}", options.key_file, options.certificate_file);
  }
  return tls;
}

tcp::acceptor listen_on(asio::io_context& context, const Address& address) {
  const tcp::endpoint endpoint(asio::ip::make_address(address.host), address.port);
  tcp::acceptor acceptor(context, endpoint.protocol());
  claim_port(acceptor.native_handle());
  acceptor.bind(endpoint);
  acceptor.listen();
  return acceptor;
}

class AsioServer final : public HttpServer {
 public:
  AsioServer(const ServerOptions& options, std::optional<asio::ssl::context> tls)
      : idle_limit_(options.idle_limit),
        allows_large_body_(options.allows_large_body),
        tls_(std::move(tls)),
        acceptor_(listen_on(context_, options.address)),
        endpoint_(acceptor_.local_endpoint()),
        compile_pool_(options.compiling_threads) {}

  Address address() const override { return {endpoint_.address().to_string(), endpoint_.port()}; }

  std::string url() const override {
    const asio::ip::address ip = endpoint_.address();
    const std::string host = !ip.is_unspecified() ? ip.to_string() : ip.is_v6() ? "::1" : "127.0.0.1";
    return fmt::format("{}://{}:{}", tls_ ? "https" : "http", ip.is_v6() ? '[' + host + ']' : host,
                       endpoint_.port());
  }

  void run(const Handler& handler, const std::function<void()>& stopping) override {
    handler_ = handler;
    stopping_ = stopping;
    asio::co_spawn(context_, accept_all(), asio::detached);
    context_.run();
  }

  void wake_streams() override {
    if (waking_.exchange(true)) return;
    asio::post(context_, [this] {
      waking_ = false;
      for (Connection* each : streams_) each->stream_timer.cancel();
    });
  }

  Traffic traffic() const override { return {connections_.size(), streams_.size(), responses_}; }

 private:
  /// Keeps a connection in a set for as long as it lives.
  struct Membership {
    Membership(std::set<Connection*>& set, Connection& connection) : group(set), member(&connection) {
      group.insert(member);
    }
    Membership(const Membership&) = delete;
    ~Membership() { group.erase(member); }

    std::set<Connection*>& group;
    Connection* member;
  };

  void stop() {
    stopping_();
    acceptor_.close();
    idle_limit_ = linger_timeout;
    for (Connection* each : connections_) {
      if (!each->is_answering) each->close();
      each->watchdog.cancel();
      if (each->deadline != Clock::time_point::max()) each->deadline = Clock::now() + linger_timeout;
    }
  }

  awaitable<void> accept_all() {
    // Half the descriptors stay free: without one, a source could not be read.
    const size_t connection_limit = std::min(max_connections, raise_open_file_limit() / 2);
    asio::steady_timer pause(context_);
    while (acceptor_.is_open()) {
      error_code error;
      tcp::socket socket = co_await acceptor_.async_accept(asio::redirect_error(use_awaitable, error));
      if (!acceptor_.is_open()) break;
      if (error) {
        co_await sleep(pause, std::chrono::milliseconds(100));
      } else if (connections_.size() < connection_limit) {
        const auto connection = std::make_shared<Connection>(std::move(socket), tls_ ? &*tls_ : nullptr);
        asio::co_spawn(context_, serve_connection(connection), asio::detached);
        asio::co_spawn(context_, enforce_deadline(connection), asio::detached);
      }
    }
  }

  /// Each request moves the deadline, which costs less than setting a timer.
  awaitable<void> enforce_deadline(std::shared_ptr<Connection> connection) {
    while (connection->is_open() && Clock::now() < connection->deadline) {
      co_await sleep(connection->watchdog,
                     std::min<Clock::duration>(connection->deadline - Clock::now(), idle_limit_));
    }
    connection->close();
  }

  void extend_deadline(Connection& connection) const { connection.deadline = Clock::now() + idle_limit_; }

  awaitable<void> serve_connection(std::shared_ptr<Connection> connection) {
    const Membership counted(connections_, *connection);
    try {
      extend_deadline(*connection);
      if (acceptor_.is_open()) co_await connection->open();
      boost::beast::flat_buffer buffer;
      for (bool keep_alive = true; keep_alive && acceptor_.is_open();)
        keep_alive = co_await serve_request(connection, buffer);
      co_await connection->finish();
    } catch (const std::exception&) {  // The client has gone, or is too slow.
    }
    connection->close();
  }

  /// One request and its response. Returns whether another may follow.
  awaitable<bool> serve_request(const std::shared_ptr<Connection>& connection,
                                boost::beast::flat_buffer& buffer) {
    RequestParser parser;
    parser.header_limit(max_header_bytes);
    parser.body_limit(cache::max_shared_bytes);
    extend_deadline(*connection);
    error_code error = buffer.size() == 0 ? http::error::need_more : error_code();
    while (!parser.is_done() && (!error || error == http::error::need_more)) {
      if (error || buffer.size() == 0)
        buffer.commit(co_await connection->read_some(buffer.prepare(read_size)));
      const bool had_head = parser.is_header_done();
      buffer.consume(parser.put(buffer.data(), error));
      if (!had_head && parser.is_header_done() && !parser.is_done() &&
          !allows_large_body_(request_of(parser.get()))) {
        parser.body_limit(max_body_bytes);
        if (parser.content_length().value_or(0) > max_body_bytes) error = http::error::body_limit;
      }
      // The parser's limits do not cover the lines around a chunk.
      if (buffer.size() > max_header_bytes + read_size) error = http::error::header_limit;
    }

    connection->is_answering = true;
    Request request = request_of(parser.get());
    request.body = std::move(parser.get().body());
    request.client_has_left = [socket = connection->native_socket()] { return has_hung_up(socket); };
    Answer answer = error ? Answer(refusal_of(error)) : handler_(request);
    if (const Deferred* deferred = std::get_if<Deferred>(&answer)) {
      connection->deadline = Clock::time_point::max();
      Response made = co_await asio::co_spawn(deferred->compiles ? compile_pool_ : general_pool_,
                                              make(*deferred), use_awaitable);
      answer = std::move(made);
    }
    const Response& response = std::get<Response>(answer);
    ++responses_[response.status];
    const bool keep_alive = !error && parser.keep_alive() && !response.stream && acceptor_.is_open();
    const bool with_body = request.method != "HEAD";
    const std::string head = head_of(response, keep_alive);
    const std::string_view body = with_body && response.body ? *response.body : std::string_view();
    extend_deadline(*connection);
    co_await connection->write(head, body);
    connection->is_answering = false;
    if (response.stream && with_body) co_await stream(connection, response.stream);
    co_return keep_alive;
  }

  awaitable<void> stream(const std::shared_ptr<Connection>& connection,
                         const std::function<std::string()>& next) {
    const Membership counted(streams_, *connection);
    asio::co_spawn(context_, [connection] { return connection->drain(); }, asio::detached);
    asio::steady_timer throttle(context_);
    while (connection->is_open() && acceptor_.is_open()) {
      connection->deadline = Clock::time_point::max();
      std::string text = next();
      if (text.empty()) {
        const bool is_quiet = co_await sleep(connection->stream_timer, heartbeat_interval);
        if (!is_quiet) continue;
        text = ":\n\n";
      }
      extend_deadline(*connection);
      co_await connection->write(text);
      co_await sleep(throttle, throttle_per_stream * streams_.size());
    }
    connection->close();
  }

  std::chrono::seconds idle_limit_;
  std::function<bool(const Request&)> allows_large_body_;
  std::optional<asio::ssl::context> tls_;
  Handler handler_;
  std::function<void()> stopping_;
  std::set<Connection*> connections_;
  std::set<Connection*> streams_;
  std::map<unsigned, uint64_t> responses_;
  std::atomic<bool> waking_ = false;

  asio::io_context context_{1};
  InterruptHandler interrupt_{[this] { asio::post(context_, [this] { stop(); }); }, shutdown_grace_period};
  tcp::acceptor acceptor_;
  const tcp::endpoint endpoint_;
  asio::thread_pool compile_pool_;
  asio::thread_pool general_pool_{general_threads};
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const ServerOptions& options) {
  std::optional<asio::ssl::context> tls;
  if (!options.certificate_file.empty()) {
    Result<asio::ssl::context> loaded = load_tls(options);
    if (!loaded) return failure_of(loaded);
    tls = std::move(*loaded);
  }
  try {
    return std::make_unique<AsioServer>(options, std::move(tls));
  } catch (const boost::system::system_error& error) {
    return fail("cannot listen on port {} of {}: {}", options.address.port, options.address.host,
                error.code().message());
  }
}

}  // namespace baker::daemon
