#include "server/server.h"

#include "server/api.h"
#include "server/listener.h"
#include "util/progress.h"

namespace hunch {

void serve(const ServerSettings& settings, const std::function<bool()>& should_stop,
           const std::function<void(const std::string&)>& listening) {
  settings.access.check_settings();
  Api api(settings);
  // By default, more connections than the queues hold, so that a full queue can still say so.
  constexpr int kSpareConnections = 384;
  const Limits& limits = settings.limits;
  const ListenerSettings where{settings.host, settings.port, static_cast<size_t>(limits.max_body),
                               limits.max_connections > 0
                                   ? limits.max_connections
                                   : limits.max_queue + 2 * limits.max_reviews + kSpareConnections};
  listen(
      where, [&](const Call& call) { return api.answer(call); }, should_stop,
      [&](int port) {
        if (!is_loopback(settings.host) && settings.access.token.empty())
          note("warning: anyone who can reach this machine may use the server; see --token-file");
        const bool everywhere = settings.host == "0.0.0.0" || settings.host == "::";
        const std::string host = everywhere ? "127.0.0.1" : settings.host;
        listening(fmt::format("http://{}:{}",
                              host.find(':') == std::string::npos ? host : '[' + host + ']', port));
      });
}

}  // namespace hunch
