// `hunch serve`: the web page and the HTTP API.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "net/archive.h"
#include "net/lichess.h"
#include "play/policy.h"
#include "review/engine_judge.h"
#include "server/access.h"

namespace hunch {

struct Limits {
  int max_body = 4 << 20;
  int max_plies = 1200;
  int max_queue = 128;
  int max_reviews = 8;
  int max_connections = 0;

  void fields(auto&& field) {
    field("max_body", max_body, "Bytes in a request (default: 4 MiB)", Range{1});
    field("max_plies", max_plies, "In a game (default: 1200)", Range{1, 20'000});
    field("max_queue", max_queue, "Requests in hand at once, but for reviews (default: 128)",
          Range{1, 4096});
    field("max_reviews", max_reviews, "Reviews in hand at once (default: 8)", Range{1, 256});
    field("max_connections", max_connections,
          "Open at once (default: 384 more than the queues hold, which makes 528)", Range{1, 8000});
  }
};

struct ServerSettings {
  std::string host = "127.0.0.1";
  int port = 8064;
  /// Beside the built-in ones. The first is the default.
  std::vector<std::string> models;
  PredictorOptions predictor;
  int threads = 0;
  std::string lichess_url{kLichessUrl};
  std::string chess_com_url{kChessComUrl};
  Access access;
  Limits limits;
  JudgeSettings judge;
};

/// Serves until `should_stop`, and then until the requests in hand are answered. `listening` is
/// told the page's address.
void serve(const ServerSettings& settings, const std::function<bool()>& should_stop,
           const std::function<void(const std::string&)>& listening);

}  // namespace hunch
