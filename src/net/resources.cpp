// The two kinds of Resource.
#include <algorithm>
#include <chrono>

#include "net/download.h"

namespace hunch {
namespace {

/// What stands between `before` and the next `after`; empty if either is missing.
std::string_view between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  const size_t end = text.find(after);
  return end == std::string_view::npos ? std::string_view() : text.substr(0, end);
}

class RemoteFile : public Resource {
 public:
  RemoteFile(std::string url, std::vector<std::string> headers)
      : url_(std::move(url)), headers_(std::move(headers)) {}

  HttpRequest request() override {
    HttpRequest request = {.url = url_, .headers = headers_, .gives_up = {}};
    if (taken_ > 0) request.headers.push_back(fmt::format("Range: bytes={}-", taken_));
    return request;
  }

  /// A server that knows no ranges starts over, and what has been taken is then passed over.
  void begin(const HttpResponse& response) override {
    const bool part = response.status == 206;
    const std::string range = response.header("content-range") + ' ';
    const auto first = part ? parse_number<uint64_t>(between(range, "bytes ", "-")) : 0;
    if (!first || *first > taken_) fail("the server sent another part of {} than was asked", url_);
    const auto size = parse_number<uint64_t>(part ? std::string(between(range, "/", " "))
                                                  : response.header("content-length"));
    const std::string version = response.header("etag");
    if (taken_ > 0 && ((size && size_ && size != size_) ||
                       (!version.empty() && !version_.empty() && version != version_))) {
      fail("{} changed on the server during the download", url_);
    }
    if (size) size_ = size;
    if (!version.empty()) version_ = version;
    place_ = *first;
  }

  std::string take(std::string_view bytes) override {
    const uint64_t known = std::min<uint64_t>(bytes.size(), taken_ - place_);
    place_ += bytes.size();
    taken_ = std::max(taken_, place_);
    return std::string(bytes.substr(known));
  }

  std::optional<std::string> end() override {
    return place_ < size_.value_or(taken_) ? std::nullopt : std::optional(std::string());
  }

  std::optional<double> share() const override {
    if (size_.value_or(0) == 0) return std::nullopt;
    return static_cast<double>(taken_) / static_cast<double>(*size_);
  }

 private:
  std::string url_;
  std::vector<std::string> headers_;
  uint64_t taken_ = 0;
  uint64_t place_ = 0;  ///< Where in the file the present answer is.
  std::optional<uint64_t> size_;
  std::string version_;
};

/// In seconds since 1970.
std::optional<int64_t> start_time(std::string_view game) {
  const std::string_view date = between(game, "[UTCDate \"", "\"");
  const std::string_view time = between(game, "[UTCTime \"", "\"");
  if (date.size() != 10 || time.size() != 8) return std::nullopt;
  const auto part = [](std::string_view text, size_t at, size_t length = 2) {
    return parse_number<int>(text.substr(at, length)).value_or(0);
  };
  const auto day = std::chrono::year(part(date, 0, 4)) / part(date, 5) / part(date, 8);
  if (!day.ok()) return std::nullopt;
  return std::chrono::sys_seconds(std::chrono::sys_days(day)).time_since_epoch().count() +
         int64_t{3600} * part(time, 0) + int64_t{60} * part(time, 3) + part(time, 6);
}

class LichessGames : public Resource {
 public:
  LichessGames(std::string url, std::string token)
      : url_(std::move(url)), token_(std::move(token)) {}

  HttpRequest request() override {
    HttpRequest request = {.url = url_ + "?clocks=true&evals=true",
                           .headers = {"Accept: application/x-chess-pgn"},
                           .gives_up = {}};
    // PGN has whole seconds, so the games of the last second come again.
    if (oldest_) request.url += fmt::format("&until={}", 1000 * (*oldest_ + 1));
    if (!token_.empty()) request.headers.push_back("Authorization: Bearer " + token_);
    return request;
  }

  void begin(const HttpResponse&) override { pending_.clear(); }

  std::string take(std::string_view bytes) override {
    constexpr size_t kLongestGame = 4 << 20;
    pending_ += bytes;
    std::string games;
    for (size_t end = 0; (end = pending_.find("\n[Event ", 1)) != std::string::npos;) {
      games += if_new(pending_.substr(0, end + 1));
      pending_.erase(0, end + 1);
    }
    if (pending_.size() > kLongestGame) fail("{} does not answer in PGN", url_);
    return games;
  }

  std::optional<std::string> end() override { return if_new(pending_); }
  std::optional<double> share() const override { return std::nullopt; }

 private:
  std::string if_new(const std::string& game) {
    const std::string text(trim(game));
    if (std::ranges::find(latest_, text) != latest_.end()) return "";
    if (const auto time = start_time(game); time && (!oldest_ || *time < *oldest_)) oldest_ = time;
    constexpr size_t kRemembered = 64;
    if (latest_.size() == kRemembered) latest_.erase(latest_.begin());
    latest_.push_back(text);
    return game;
  }

  std::string url_;
  std::string token_;
  std::string pending_;
  std::optional<int64_t> oldest_;
  std::vector<std::string> latest_;
};

}  // namespace

std::unique_ptr<Resource> remote_file(std::string url, std::vector<std::string> headers) {
  return std::make_unique<RemoteFile>(std::move(url), std::move(headers));
}

std::unique_ptr<Resource> lichess_games(std::string url, std::string token) {
  return std::make_unique<LichessGames>(std::move(url), std::move(token));
}

}  // namespace hunch
