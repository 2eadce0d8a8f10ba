#include "net/download.h"

#include "net/lichess.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/sleep.h"

namespace hunch {
namespace {

constexpr int kTooManyRequests = 429;

bool worth_retrying(const HttpResponse& response) {
  return response.ok() || response.uncertain() || response.status == kTooManyRequests ||
         response.status == 408;
}

std::string cause_of(const HttpResponse& response) {
  if (response.status == kTooManyRequests) return "the server is limiting requests (429)";
  if (response.status != 0 && !response.ok()) return fmt::format("status {}", response.status);
  return response.failure.empty() ? "the answer ended early" : response.failure;
}

}  // namespace

class Download::Reader : public ByteSource {
 public:
  explicit Reader(Download& download) : d_(download) {}

  bool cut_off() const override { return !d_.failure().empty(); }

  bool read(std::string& out) override {
    std::unique_lock lock(d_.mutex_);
    d_.changed_.wait(lock, [&] { return d_.ended_ || !d_.waiting_.empty(); });
    d_.drained_ = d_.waiting_.empty();
    if (d_.drained_ && d_.read_ == 0 && !d_.failure_.empty()) throw Error(d_.failure_);
    d_.read_ += d_.waiting_.size();
    out += d_.waiting_;
    d_.waiting_.clear();
    d_.changed_.notify_all();
    return !d_.drained_;
  }

 private:
  Download& d_;
};

Download::Download(std::unique_ptr<Resource> resource, RetrySettings settings,
                   std::function<std::string()> missing)
    : resource_(std::move(resource)), settings_(settings), missing_(std::move(missing)) {}

std::unique_ptr<ByteSource> Download::bytes() {
  thread_ = std::jthread([this](const std::stop_token& stop) {
    std::string failure;
    try {
      fetch(stop);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    const std::scoped_lock lock(mutex_);
    failure_ = failure;
    ended_ = true;
    changed_.notify_all();
  });
  return std::make_unique<Reader>(*this);
}

void Download::pass_on(std::string_view bytes, const std::stop_token& stop) {
  constexpr size_t kMostWaiting = 1 << 20;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return waiting_.size() < kMostWaiting; });
  waiting_ += bytes;
  share_ = resource_->share();
  changed_.notify_all();
}

HttpResponse Download::attempt(HttpClient& client, const std::stop_token& stop, bool& progressed) {
  HttpRequest request = resource_->request();
  request.headers.emplace_back("User-Agent: Hunch/" HUNCH_VERSION);
  request.follows_redirects = true;
  request.begin = [&](const HttpResponse& response) { resource_->begin(response); };
  request.receive = [&](std::string_view bytes) {
    const std::string fresh = resource_->take(bytes);
    progressed = progressed || !fresh.empty();
    pass_on(fresh, stop);
  };
  request.gives_up = [&](double silence) {
    return stop.stop_requested() || interrupted() || silence > settings_.silence_seconds;
  };
  return client.send(request);
}

void Download::fetch(const std::stop_token& stop) {
  constexpr double kLongestBackOff = 60;
  constexpr double kLongestPause = 3600;
  const std::string url = resource_->request().url;
  const std::string name = url.substr(0, url.find('?'));
  HttpClient client;
  for (int failures = 0; !stop.stop_requested(); ++failures) {
    if (interrupted()) fail("the download was interrupted");
    bool progressed = false;
    const HttpResponse response = attempt(client, stop, progressed);
    if (response.ok() && response.failure.empty()) {
      if (const auto rest = resource_->end()) {
        pass_on(*rest, stop);
        return;
      }
    }
    if (stop.stop_requested() || interrupted()) continue;
    if (response.status == 404) fail("{} (404 from {})", missing_(), name);
    if (!worth_retrying(response)) fail("cannot download {}: {}", name, cause_of(response));
    if (progressed) failures = 0;

    const bool limited = response.status == kTooManyRequests;
    const double pause = response.retry_after.value_or(
        limited ? settings_.rate_limit_seconds : back_off(failures + 1, kLongestBackOff));
    if ((failures >= settings_.retries && !progressed) || pause > kLongestPause) {
      fail("gave up on {}: {}{}", name, cause_of(response),
           limited ? fmt::format("; try again in {} or more", format_duration(pause)) : "");
    }
    note(fmt::format("{}; trying again in {:.1f} s", cause_of(response), pause));
    for (const Stopwatch paused; paused.seconds() < pause && !stop.stop_requested();) {
      if (interrupted()) break;
      sleep_seconds(0.02);
    }
  }
}

std::optional<double> Download::share() const {
  const std::scoped_lock lock(mutex_);
  return share_;
}

uint64_t Download::bytes_read() const {
  const std::scoped_lock lock(mutex_);
  return read_;
}

std::string Download::failure() const {
  const std::scoped_lock lock(mutex_);
  return drained_ ? failure_ : "";
}

}  // namespace hunch
