#include "net/http.h"

#ifdef HUNCH_HAVE_CURL
#include <curl/curl.h>
#endif

#include "util/error.h"
#include "util/os/system.h"
#include "util/stopwatch.h"
#include "util/text.h"

namespace hunch {

std::string HttpResponse::describe() const {
  if (status == 0) return failure;
  // A whole page, as from a proxy, says nothing in the few characters that would be shown.
  const std::string_view said = trim(body);
  if (said.empty() || said.starts_with('<')) return fmt::format("status {}", status);
  return fmt::format("status {} {}", status, quote(said));
}

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const bool plain = is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.';
    encoded += plain ? std::string(1, c) : fmt::format("%{:02X}", static_cast<unsigned char>(c));
  }
  return encoded;
}

std::string server_address(std::string url) {
  if (!url.starts_with("http://") && !url.starts_with("https://"))
    fail("the server's address must start with https:// or http://, unlike {}", quote(url));
  while (url.ends_with('/')) url.pop_back();
  return url;
}

std::string encode_form(const Form& form) {
  std::string text;
  for (const auto& [name, value] : form)
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", percent_encode(name),
                        percent_encode(value));
  return text;
}

#ifdef HUNCH_HAVE_CURL

namespace {

/// Of a body that is kept whole.
constexpr size_t kMostBytes = 16 << 20;

/// A libcurl that is bundled would look where it was built.
const std::string& certificates() {
  static const std::string file = [] {
    for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
      if (std::string named = environment_variable(variable); !named.empty()) return named;
    }
    return trusted_certificates().string();
  }();
  return file;
}

struct Transfer {
  CURL* handle;
  const HttpRequest& request;
  HttpResponse response = {};
  Stopwatch silence = {};
  std::exception_ptr error = {};
  bool sent = false;
  bool begun = false;

  void read_status() {
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    response.status = static_cast<int>(status);
  }

  void begin() {
    if (std::exchange(begun, true)) return;
    curl_header* header = nullptr;
    while ((header = curl_easy_nextheader(handle, CURLH_HEADER, -1, header)) != nullptr)
      response.headers[to_lower(header->name)] = header->value;
    if (response.ok() && request.begin) request.begin(response);
  }

  /// No exception may pass through libcurl.
  static size_t write(char* data, size_t, size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.read_status();
    try {
      transfer.begin();
      if (transfer.response.ok() && transfer.request.receive) {
        transfer.request.receive({data, size});
      } else if (transfer.response.body.append(data, size).size() > kMostBytes) {
        return 0;
      }
    } catch (...) {
      transfer.error = std::current_exception();
      return 0;
    }
    // Only now, since the time that `receive` took is not the server's silence.
    transfer.silence.restart();
    return size;
  }
};

}  // namespace

struct HttpClient::Handles {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(),
                                                              curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy{curl_easy_init(), curl_easy_cleanup};
};

HttpClient::HttpClient() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started == CURLE_OK) handles_ = std::make_unique<Handles>();
  if (!handles_ || !handles_->multi || !handles_->easy) fail("cannot start libcurl");
}

HttpResponse HttpClient::send(const HttpRequest& request) {
  CURL* easy = handles_->easy.get();
  CURLM* multi = handles_->multi.get();
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (const std::string& header : request.headers)
    headers.reset(curl_slist_append(headers.release(), header.c_str()));

  Transfer transfer{easy, request};
  curl_easy_reset(easy);
  curl_easy_setopt(easy, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  if (const std::string& file = certificates(); !file.empty()) {
    curl_easy_setopt(easy, CURLOPT_CAINFO, file.c_str());
    curl_easy_setopt(easy, CURLOPT_CAPATH, nullptr);
  }
  curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, request.follows_redirects ? 1L : 0L);
  curl_easy_setopt(easy, CURLOPT_NOBODY, request.headers_only ? 1L : 0L);
  curl_easy_setopt(easy, CURLOPT_MAXREDIRS, 5L);
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, Transfer::write);
  curl_easy_setopt(easy, CURLOPT_WRITEDATA, &transfer);
  if (request.body) {
    curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request.body->c_str());
    // libcurl sends a request again if a connection that it had used before dies without an answer.
    // Only the caller can know whether that is safe.
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, &transfer);
    curl_easy_setopt(
        easy, CURLOPT_PREREQFUNCTION, +[](void* self, char*, char*, int, int) {
          return std::exchange(static_cast<Transfer*>(self)->sent, true) ? CURL_PREREQFUNC_ABORT
                                                                         : CURL_PREREQFUNC_OK;
        });
  }

  constexpr int kPollMilliseconds = 20;
  curl_multi_add_handle(multi, easy);
  int running = 1;
  while (curl_multi_perform(multi, &running) == CURLM_OK && running > 0 &&
         !request.gives_up(transfer.silence.seconds()))
    curl_multi_poll(multi, nullptr, 0, kPollMilliseconds, nullptr);

  int left = 0;
  const CURLMsg* done = curl_multi_info_read(multi, &left);
  HttpResponse& response = transfer.response;
  if (done == nullptr) {
    response.failure = "no answer in time";
  } else if (done->data.result != CURLE_OK) {
    response.failure = done->data.result == CURLE_ABORTED_BY_CALLBACK
                           ? "the connection broke"
                           : curl_easy_strerror(done->data.result);
  }
  transfer.read_status();
  if (request.headers_only) transfer.begin();
  curl_off_t wait = 0;
  curl_easy_getinfo(easy, CURLINFO_RETRY_AFTER, &wait);
  if (wait > 0) response.retry_after = static_cast<double>(wait);
  curl_multi_remove_handle(multi, easy);
  if (transfer.error) std::rethrow_exception(transfer.error);
  return std::move(response);
}

#else

struct HttpClient::Handles {};

HttpClient::HttpClient() { fail("this needs libcurl, which this build was made without"); }
HttpResponse HttpClient::send(const HttpRequest&) { return {}; }

#endif

HttpClient::~HttpClient() = default;

}  // namespace hunch
