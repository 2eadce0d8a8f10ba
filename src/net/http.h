#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hunch {

struct HttpResponse;

struct HttpRequest {
  std::string url;
  std::vector<std::string> headers = {};
  std::optional<std::string> body = {};  ///< Makes it a POST.
  /// Takes the body of a successful answer as it comes, in place of HttpResponse::body.
  std::function<void(std::string_view)> receive = {};
  /// Asked several times a second, with the seconds since anything last came. True gives up.
  std::function<bool(double)> gives_up;
  /// Sees the status and the headers before `receive` is first called.
  std::function<void(const HttpResponse&)> begin = {};
  /// An Authorization header still goes only to the host that was named.
  bool follows_redirects = false;
  bool headers_only = false;  ///< Makes it a HEAD.
};

struct HttpResponse {
  int status = 0;  ///< 0 if none came.
  std::string body = {};
  std::optional<double> retry_after = {};
  std::string failure = {};  ///< Why the answer is missing or incomplete; empty if it is whole.
  std::map<std::string, std::string> headers = {};  ///< By their names in lower case.

  /// Empty if there is none.
  std::string header(const std::string& name) const {
    return headers.contains(name) ? headers.at(name) : "";
  }
  bool ok() const { return status / 100 == 2; }
  /// Whether the request may or may not have been carried out.
  bool uncertain() const { return status == 0 || status >= 500; }
  /// For a log.
  std::string describe() const;
};

/// Keeps its connection open between requests. For one thread at a time.
class HttpClient {
 public:
  HttpClient();
  ~HttpClient();

  HttpResponse send(const HttpRequest& request);

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

/// `url` without a slash at its end. It is an Error if it is not HTTP or HTTPS.
std::string server_address(std::string url);

using Form = std::vector<std::pair<std::string, std::string>>;

/// As application/x-www-form-urlencoded.
std::string encode_form(const Form& form);
std::string percent_encode(std::string_view text);

}  // namespace hunch
