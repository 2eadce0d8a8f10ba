#include "net/hub.h"

#include <fmt/ranges.h>

#include "net/download.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

/// The variable's value, or else `usual`.
fs::path path_in(const char* variable, const fs::path& usual) {
  const std::string given = environment_variable(variable);
  return given.empty() ? usual : fs::path(given);
}

/// Empty if nothing says where it is.
fs::path hub_home() {
  const fs::path user = path_in("HOME", path_in("USERPROFILE", {}));
  const fs::path caches = path_in("XDG_CACHE_HOME", user.empty() ? user : user / ".cache");
  return path_in("HF_HOME", caches.empty() ? caches : caches / "huggingface");
}

fs::path hub_cache() {
  const fs::path home = hub_home();
  const fs::path cache = path_in("HF_HUB_CACHE", home.empty() ? home : home / "hub");
  if (cache.empty()) fail("there is no home folder for the hub's cache; set HF_HOME");
  return cache;
}

std::vector<std::string> hub_headers() {
  std::string token(trim(environment_variable("HF_TOKEN")));
  const fs::path home = hub_home();
  const fs::path file = path_in("HF_TOKEN_PATH", home.empty() ? home : home / "token");
  if (token.empty() && fs::is_regular_file(file)) token = trim(read_text(file));
  if (token.empty()) return {};
  if (percent_encode(token) != token) fail("the hub's token holds characters that no token has");
  return {"Authorization: Bearer " + token};
}

bool hub_is_off() {
  const std::string value = to_lower(environment_variable("HF_HUB_OFFLINE"));
  return value == "1" || value == "true" || value == "yes" || value == "on";
}

bool is_commit(std::string_view text) {
  return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The parts of `path` become folders of the cache, so none may lead out of it.
bool stays_inside(std::string_view path) {
  return std::ranges::none_of(split_at(path, '/'), [](std::string_view part) {
    return part.empty() || part == "." || part == ".." ||
           std::ranges::any_of(part,
                               [](unsigned char c) { return c < ' ' || c == '\\' || c == ':'; });
  });
}

std::string encoded_path(std::string_view path) {
  std::string encoded;
  for (const std::string_view part : split_at(path, '/')) encoded += '/' + percent_encode(part);
  return encoded;
}

class HubRepository {
 public:
  HubRepository(std::string_view owner, std::string_view name)
      : id_(fmt::format("{}/{}", owner, name)),
        folder_(hub_cache() / fmt::format("models--{}--{}", owner, name)),
        server_(server_address(path_in("HF_ENDPOINT", "https://huggingface.co").string())),
        headers_(hub_headers()) {}

  std::string only_file(std::span<const std::string_view> endings) {
    std::vector<std::string> files = list_files();
    std::erase_if(files, [&](const std::string& file) {
      return !stays_inside(file) ||
             std::ranges::none_of(endings, [&](auto ending) { return file.ends_with(ending); });
    });
    std::ranges::sort(files);
    if (files.empty()) fail("{} has no file that ends in {}", id_, fmt::join(endings, " or "));
    if (files.size() > 1) {
      fail("{0} has several files of weights: {1}. Name one, as in {2}{0}/{3}", id_,
           fmt::join(files, ", "), kHubPrefix, files[0]);
    }
    return files[0];
  }

  fs::path fetch(const std::string& file) {
    const std::string url = server_ + encoded_path(id_ + "/resolve/main/" + file);
    const auto answer = ask(url, true, file);
    if (!answer) return cached(file);
    const std::string commit = answer->header("x-repo-commit");
    if (!is_commit(commit)) fail("{} does not answer as the hub does", server_);
    const fs::path path = folder_ / "snapshots" / commit / file;
    if (!fs::is_regular_file(path)) download(url, file, path);
    create_folder(folder_ / "refs");
    if (cached_commit() != commit) write_file_atomically(folder_ / "refs" / "main", commit);
    return path;
  }

 private:
  /// Nothing if the hub is out of reach, which `unreachable_` then explains.
  std::optional<HttpResponse> ask(std::string url, bool headers_only, const std::string& file) {
    constexpr double kSilenceSeconds = 10;
    constexpr int kMostRenamings = 5;
    if (hub_is_off()) unreachable_ = "HF_HUB_OFFLINE is set";
    if (!unreachable_.empty()) return std::nullopt;
    HttpResponse answer;
    // A file's version is in the answer that leads to its bytes. A renamed repository's has none.
    for (int turn = 0; turn <= kMostRenamings; ++turn) {
      answer =
          HttpClient().send({.url = url,
                             .headers = headers_,
                             .gives_up = [](double silence) { return silence > kSilenceSeconds; },
                             .follows_redirects = !headers_only,
                             .headers_only = headers_only});
      const std::string location = answer.header("location");
      if (answer.headers.contains("x-repo-commit") || !location.starts_with('/')) break;
      url = server_ + location;
    }
    if (answer.uncertain() || answer.status == 429) {
      unreachable_ = fmt::format("{} is out of reach: {}", server_, answer.describe());
      return std::nullopt;
    }
    if (answer.status == 404) fail("{}", missing(file));
    if (answer.status >= 400) {
      fail("the hub refuses {} (status {}): it does not exist, or is private or gated. {}", id_,
           answer.status,
           headers_.empty() ? "Set HF_TOKEN to a token that may read it"
                            : "Your token may not read it");
    }
    return answer;
  }

  std::string missing(const std::string& file) const {
    return file.empty() ? "the hub has no " + id_
                        : fmt::format("the hub has no {} in {}", file, id_);
  }

  std::vector<std::string> list_files() {
    std::vector<std::string> files;
    if (const auto answer = ask(server_ + "/api/models" + encoded_path(id_), false, "")) {
      const Json flat = parse_json(answer->body).flatten();
      for (const auto& [place, value] : flat.items()) {
        if (place.starts_with("/siblings/") && place.ends_with("/rfilename") && value.is_string())
          files.push_back(value);
      }
      return files;
    }
    const fs::path snapshot = cached("");
    for (const auto& entry : fs::recursive_directory_iterator(snapshot))
      files.push_back(entry.path().lexically_relative(snapshot).generic_string());
    return files;
  }

  std::string cached_commit() const {
    const fs::path file = folder_ / "refs" / "main";
    return fs::is_regular_file(file) ? std::string(trim(read_file(file))) : "";
  }

  fs::path cached(const std::string& file) const {
    const std::string commit = cached_commit();
    const fs::path path = folder_ / "snapshots" / commit / file;
    if (!is_commit(commit) || !fs::exists(path))
      fail("{}, and the cache has no {}", unreachable_, file.empty() ? id_ : file + " of " + id_);
    if (!file.empty() && !hub_is_off()) note(unreachable_ + "; the cache's copy is used");
    return path;
  }

  /// The hub's clients take a plain file in a snapshot as they do a link to a blob.
  void download(const std::string& url, const std::string& file, const fs::path& path) const {
    create_folder(path.parent_path());
    AtomicFile output(path);
    Download download(remote_file(url, headers_), {}, [&] { return missing(file); });
    const auto source = download.bytes();
    Progress progress("downloading " + file);
    for (std::string bytes; source->read(bytes); bytes.clear()) {
      output.file().write(bytes);
      progress.update(download.share(), with_commas(download.bytes_read()) + " bytes");
    }
    if (source->cut_off()) fail("{}", download.failure());
    output.finish();
  }

  std::string id_;
  fs::path folder_;
  std::string server_;
  std::vector<std::string> headers_;
  std::string unreachable_;
};

}  // namespace

fs::path fetch_from_hub(std::string_view address, std::span<const std::string_view> endings) {
  std::string_view path = trim(address.substr(kHubPrefix.size()));
  if (path.starts_with("//")) path.remove_prefix(2);
  if (path.ends_with('/')) path.remove_suffix(1);
  const std::vector<std::string_view> parts = split_at(path, '/');
  if (parts.size() < 2 || !stays_inside(path))
    fail("{0} is neither {1}OWNER/NAME nor {1}OWNER/NAME/FILE", quote(address), kHubPrefix);
  HubRepository repository(parts[0], parts[1]);
  return repository.fetch(parts.size() == 2
                              ? repository.only_file(endings)
                              : std::string(path.substr(parts[0].size() + parts[1].size() + 2)));
}

}  // namespace hunch
