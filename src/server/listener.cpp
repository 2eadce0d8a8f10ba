#include "server/listener.h"

// The default of 5 drops connections when many clients start at once.
#define CPPHTTPLIB_LISTEN_BACKLOG 1024
#include <httplib.h>

#include <cerrno>
#include <condition_variable>
#include <deque>
#include <system_error>
#include <thread>

#include "util/os/system.h"
#include "util/sleep.h"
#include "util/text.h"

namespace hunch {
namespace {

/// Whether this thread's connection came when the server had as many as it takes.
thread_local bool is_one_too_many = false;

/// Gives each connection a thread at once. The library's own pool can leave one queued behind a
/// connection that stays open. Some more than `most` are kept for long enough to be told that
/// the server is full, and any beyond those are closed.
class ConnectionThreads : public httplib::TaskQueue {
 public:
  explicit ConnectionThreads(size_t most) : most_(most) {}

  bool enqueue(std::function<void()> connection) override {
    const std::scoped_lock lock(mutex_);
    const bool refused = served_ == most_;
    if (refused && refused_ == kMostRefusedConnections) return false;
    ++(refused ? refused_ : served_);
    waiting_.emplace_back(std::move(connection), refused);
    if (served_ + refused_ > threads_.size()) threads_.emplace_back([this] { work(); });
    arrived_.notify_one();
    return true;
  }

  void shutdown() override {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
      arrived_.notify_all();
    }
    threads_.clear();
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      arrived_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
      if (waiting_.empty()) return;
      const auto [connection, refused] = std::move(waiting_.front());
      waiting_.pop_front();
      lock.unlock();
      is_one_too_many = refused;
      connection();
      lock.lock();
      --(refused ? refused_ : served_);
    }
  }

  size_t most_;
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::pair<std::function<void()>, bool>> waiting_;
  size_t served_ = 0;
  size_t refused_ = 0;
  bool closing_ = false;
  std::vector<std::jthread> threads_;
};

Reply full_reply(int connections) {
  Reply reply = error_reply(
      503,
      fmt::format("the server is at its limit of {} connections; try again shortly", connections));
  reply.headers.emplace_back("Retry-After", "1");
  return reply;
}

std::string too_large(size_t limit) {
  return fmt::format("the request is larger than the limit of {} bytes", with_commas(limit));
}

std::string read_body(const httplib::Request& request, const httplib::Response& response,
                      const httplib::ContentReader& reader, size_t limit) {
  if (request.is_multipart_form_data()) throw Refusal(400, "the body must be JSON, not a form");
  std::string body;
  size_t size = 0;
  const bool whole = reader([&](const char* data, size_t more) {
    size += more;
    if (size <= limit) body.append(data, more);
    return true;
  });
  if (size > limit || response.status == 413) throw Refusal(413, too_large(limit));
  if (!whole) throw Refusal(400, "the body could not be read to its end");
  return body;
}

Call call_of(const httplib::Request& request, std::function<std::string()> body) {
  return {request.method,
          request.path,
          request.get_header_value("Host"),
          request.get_header_value("Origin"),
          request.get_header_value("Authorization"),
          request.local_addr,
          std::move(body),
          request.is_connection_closed};
}

void send(Reply reply, httplib::Response& response) {
  response.status = reply.status;
  for (const auto& [name, value] : reply.headers) response.set_header(name, value);
  if (!reply.type.empty()) response.set_content(std::move(reply.body), reply.type);
}

int bind(httplib::Server& server, const ListenerSettings& settings) {
  // The library's default, SO_REUSEPORT, would let two servers share a port without a word.
  server.set_socket_options([](socket_t socket) {
#ifdef _WIN32
    httplib::set_socket_opt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1);
#else
    httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1);
#endif
  });
  errno = 0;
  const int port = settings.port == 0 ? server.bind_to_any_port(settings.host)
                   : server.bind_to_port(settings.host, settings.port) ? settings.port
                                                                       : -1;
  if (port > 0) return port;
  if (errno == EADDRINUSE) {
    fail(
        "port {} is already in use, perhaps by another Hunch; stop that, or choose another with "
        "--port",
        settings.port);
  }
  fail("cannot listen on {}, port {}: {}", quote(settings.host), settings.port,
       errno == EACCES ? std::generic_category().message(errno)
                       : "it is no address of this machine");
}

}  // namespace

void listen(const ListenerSettings& settings, const std::function<Reply(const Call&)>& answer,
            const std::function<bool()>& should_stop, const std::function<void(int)>& listening) {
  using Handled = httplib::Server::HandlerResponse;
  allow_many_open_files();
  httplib::Server server;
  server.new_task_queue = [&] { return new ConnectionThreads(settings.connections); };
  server.set_tcp_nodelay(true).set_keep_alive_max_count(100'000).set_read_timeout(15);
  // Most clients read no answer until they have sent everything, so what is over the limit is read
  // and thrown away, within reason.
  constexpr size_t kMostDiscarded = 256 << 20;
  server.set_payload_max_length(settings.max_body + kMostDiscarded);

  const auto has_route = [](const httplib::Request& request) {
    constexpr size_t kLongestPath = 64;
    return request.method == "POST" && request.path.size() <= kLongestPath;
  };
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    if (has_route(request)) return Handled::Unhandled;
    send(is_one_too_many ? full_reply(settings.connections)
                         : answer(call_of(request, [] { return ""; })),
         response);
    return Handled::Handled;
  });
  server.Post(".*", [&](const httplib::Request& request, httplib::Response& response,
                        const httplib::ContentReader& reader) {
    if (is_one_too_many) {
      reader([](const char*, size_t) { return true; });
      send(full_reply(settings.connections), response);
      return;
    }
    const auto body = [&] { return read_body(request, response, reader, settings.max_body); };
    send(answer(call_of(request, body)), response);
  });
  // What the library refuses by itself gets a reason too.
  server.set_error_handler([&](const httplib::Request&, httplib::Response& response) {
    if (!response.body.empty()) return Handled::Unhandled;
    response.headers.erase("Content-Type");
    send(error_reply(response.status, response.status == 413
                                          ? too_large(settings.max_body)
                                          : to_lower(httplib::status_message(response.status))),
         response);
    return Handled::Handled;
  });

  // A client that never pauses would otherwise keep its connection, and the server, for ever.
  server.set_post_routing_handler([&](const httplib::Request&, httplib::Response& response) {
    if ((should_stop() || is_one_too_many) && response.headers.erase("Keep-Alive") > 0)
      response.set_header("Connection", "close");
  });

  listening(bind(server, settings));
  const std::jthread watcher([&](const std::stop_token& over) {
    while (!over.stop_requested() && !(should_stop() && server.is_running())) sleep_seconds(0.05);
    server.stop();
  });
  if (!server.listen_after_bind()) fail("the server can no longer accept connections");
}

}  // namespace hunch
