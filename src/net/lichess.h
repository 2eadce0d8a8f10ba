// Lichess's API, within its limits: one request at a time, and a pause after a 429.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "net/http.h"
#include "net/loose_json.h"
#include "util/settings.h"
#include "util/stopwatch.h"

namespace hunch {

inline constexpr std::string_view kLichessUrl = "https://lichess.org";

struct ConnectionSettings {
  double silence_seconds = 15;
  double request_seconds = 3;
  double rate_limit_seconds = 60;

  void fields(auto&& field) {
    field("silence_seconds", silence_seconds,
          "A stream that is quiet for this long is opened again", Range{0.1, 3600});
    field("request_seconds", request_seconds, "How long to wait for an answer", Range{0.1, 3600});
    field("rate_limit_seconds", rate_limit_seconds, "The pause after a 429 that names none",
          Range{0, 3600});
  }
};

/// The kind of pause for Lichess's daily limit on games between bots, whichever call met it.
inline constexpr const char* kBotGames = "games against bots";

/// Whether a 429 is for that limit, and so says nothing about other calls of its kind.
bool is_limit_on_bot_games(const HttpResponse& response);

struct LichessCall {
  /// Calls of one kind share their pause after a 429.
  std::string kind;
  std::string path;
  std::optional<std::string> body = "";  ///< Without one it is a GET.
  /// Does not wait long behind a call that hangs.
  bool urgent = false;
  std::string content_type = "application/x-www-form-urlencoded";
};

/// Safe to use from many threads. The token is blanked out of all that it returns.
class Lichess {
 public:
  Lichess(std::string url, std::string token, ConnectionSettings settings);

  /// Goes into the User-Agent. Call it before there are other threads.
  void identify(const std::string& account) { account_ = account; }

  /// One attempt, whatever pause there is.
  HttpResponse call(const LichessCall& call);

  /// Reads lines of JSON objects until the stream ends or `gives_up`, which is as in HttpRequest.
  /// Other lines are passed over.
  HttpResponse stream(const std::string& kind, const std::string& path,
                      const std::function<void(Json)>& receive,
                      std::function<bool(double)> gives_up);

  /// The seconds that are left of the pause after a 429. A success ends it.
  double pause(const std::string& kind) const;

  /// Whether the token has been refused, after which nothing more is sent.
  bool unauthorized() const { return unauthorized_; }

  const ConnectionSettings& settings() const { return settings_; }
  const std::string& url() const { return url_; }

 private:
  struct RateLimit {
    double until = 0;
    int in_a_row = 0;
  };

  HttpResponse send(HttpClient& client, const std::string& kind, HttpRequest request);
  void note_limit(const std::string& kind, const HttpResponse& response);
  std::string without_token(std::string text) const;

  std::string url_;
  std::string token_;
  ConnectionSettings settings_;
  std::string account_;
  Stopwatch clock_;
  std::atomic<bool> unauthorized_ = false;

  std::timed_mutex turn_;
  HttpClient client_;  ///< Whoever has the turn uses it.

  mutable std::mutex limits_mutex_;
  std::map<std::string, RateLimit> limits_;
};

/// Doubles from a tenth of a second up to `longest`, with jitter so that clients do not return as
/// one.
double back_off(int failures, double longest);

}  // namespace hunch
