// A long download that is read as it comes, and goes on where a broken connection left off.
#pragma once

#include <condition_variable>
#include <thread>

#include "net/http.h"
#include "util/io/stream.h"
#include "util/settings.h"

namespace hunch {

struct RetrySettings {
  int retries = 10;
  double silence_seconds = 30;
  double rate_limit_seconds = 60;

  void fields(auto&& field) {
    field("retries", retries, "Give up after this many more attempts that bring nothing",
          Range{0, 1000});
    field("silence_seconds", silence_seconds, "Connect again after this long without a byte",
          Range{0.1, 3600});
    field("rate_limit_seconds", rate_limit_seconds, "The pause after a 429 that names none",
          Range{0, 3600});
  }
};

/// What is being downloaded, and how to ask for the rest of it.
class Resource {
 public:
  virtual ~Resource() = default;

  /// The address and the headers of the next attempt.
  virtual HttpRequest request() = 0;
  /// Takes a successful answer's headers. An Error if it does not continue the earlier ones.
  virtual void begin(const HttpResponse& response) = 0;
  /// Returns the bytes that are new, and will not be asked for again.
  virtual std::string take(std::string_view bytes) = 0;
  /// An answer has ended in good order. Returns the last bytes, or nothing if more must follow.
  virtual std::optional<std::string> end() = 0;
  /// How much has come, from 0 to 1, where that is known.
  virtual std::optional<double> share() const = 0;
};

/// A file, continued with range requests.
std::unique_ptr<Resource> remote_file(std::string url, std::vector<std::string> headers = {});

/// A player's games as PGN, newest first, continued from the time of the last whole game.
/// `token` may be empty.
std::unique_ptr<Resource> lichess_games(std::string url, std::string token);

class Download {
 public:
  /// `missing` gives the message for a 404.
  Download(std::unique_ptr<Resource> resource, RetrySettings settings,
           std::function<std::string()> missing);

  /// Reads from this object. If it gives up or is interrupted before the first byte, that is an
  /// Error. After it, the bytes end early, as a file that was cut off does.
  std::unique_ptr<ByteSource> bytes();

  std::optional<double> share() const;
  uint64_t bytes_read() const;
  /// Why the bytes that were read ended early; empty if they did not.
  std::string failure() const;

 private:
  class Reader;

  void fetch(const std::stop_token& stop);
  HttpResponse attempt(HttpClient& client, const std::stop_token& stop, bool& progressed);
  void pass_on(std::string_view bytes, const std::stop_token& stop);

  std::unique_ptr<Resource> resource_;
  RetrySettings settings_;
  std::function<std::string()> missing_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::string waiting_;
  std::optional<double> share_;
  uint64_t read_ = 0;
  bool ended_ = false;
  bool drained_ = false;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace hunch
