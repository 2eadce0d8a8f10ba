#include "net/lichess.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "util/os/system.h"
#include "util/random.h"

namespace hunch {

bool is_limit_on_bot_games(const HttpResponse& response) {
  return response.status == 429 &&
         text_at(json_or_null(response.body), "/ratelimit/key") == "bot.vsBot.day";
}

Lichess::Lichess(std::string url, std::string token, ConnectionSettings settings)
    : url_(server_address(std::move(url))), token_(std::move(token)), settings_(settings) {}

std::string Lichess::without_token(std::string text) const {
  boost::replace_all(text, token_, "<token>");
  return text;
}

HttpResponse Lichess::send(HttpClient& client, const std::string& kind, HttpRequest request) {
  if (unauthorized_) return {401};
  request.headers.push_back(fmt::format("User-Agent: Hunch/{}{}{}", HUNCH_VERSION,
                                        account_.empty() ? "" : " user:", account_));
  if (!token_.empty()) request.headers.push_back("Authorization: Bearer " + token_);
  HttpResponse response = client.send(request);
  if (!response.ok()) response.body = without_token(std::move(response.body));
  if (response.status == 401) unauthorized_ = true;
  note_limit(kind, response);
  return response;
}

void Lichess::note_limit(const std::string& kind, const HttpResponse& response) {
  const std::scoped_lock lock(limits_mutex_);
  // A stream may have been opened long before the limit was met.
  if (response.ok() && !kind.ends_with("stream")) limits_.erase(kind);
  if (response.status != 429) return;
  RateLimit& limit = limits_[is_limit_on_bot_games(response) ? kBotGames : kind];
  constexpr double kLongestPause = 86'400;
  if (clock_.seconds() > limit.until + 2 * settings_.rate_limit_seconds) limit.in_a_row = 0;
  const double usual = settings_.rate_limit_seconds * std::min(10.0, std::exp2(limit.in_a_row++));
  const double named = number_at(json_or_null(response.body), "/ratelimit/seconds")
                           .value_or(response.retry_after.value_or(usual));
  limit.until = clock_.seconds() + std::min(named, kLongestPause);
}

double Lichess::pause(const std::string& kind) const {
  const std::scoped_lock lock(limits_mutex_);
  const auto found = limits_.find(kind);
  return found == limits_.end() ? 0 : std::max(0.0, found->second.until - clock_.seconds());
}

HttpResponse Lichess::call(const LichessCall& call) {
  HttpRequest request = {
      .url = url_ + call.path, .body = call.body, .gives_up = [this](double silence) {
        return silence > settings_.request_seconds;
      }};
  if (call.body) request.headers.push_back("Content-Type: " + call.content_type);
  constexpr std::chrono::milliseconds kPatience(700);
  std::unique_lock turn(turn_, std::defer_lock);
  if (!call.urgent) {
    turn.lock();
  } else if (!turn.try_lock_for(kPatience)) {
    HttpClient own;
    return send(own, call.kind, std::move(request));
  }
  return send(client_, call.kind, std::move(request));
}

HttpResponse Lichess::stream(const std::string& kind, const std::string& path,
                             const std::function<void(Json)>& receive,
                             std::function<bool(double)> gives_up) {
  constexpr size_t kLongestLine = 1 << 20;
  std::string line;
  const auto end_line = [&] {
    if (Json json = json_or_null(without_token(std::exchange(line, {}))); json.is_object())
      receive(std::move(json));
  };
  const auto split = [&](std::string_view bytes) {
    for (const char c : bytes) {
      if (c == '\n') {
        end_line();
      } else if (line.size() < kLongestLine) {
        line += c;
      }
    }
  };
  HttpClient own;
  HttpResponse response =
      send(own, kind, {.url = url_ + path, .receive = split, .gives_up = std::move(gives_up)});
  end_line();
  return response;
}

double back_off(int failures, double longest) {
  return std::min(longest, 0.1 * std::exp2(failures)) * (0.5 + Random(fresh_seed()).uniform() / 2);
}

}  // namespace hunch
