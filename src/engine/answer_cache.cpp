#include "engine/answer_cache.h"

#include <charconv>
#include <sstream>

#include "util/error.h"
#include "util/hash.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr size_t kHexDigits = 16;

std::string to_line(uint64_t key, std::string_view answer) {
  return fmt::format("{} {} {}", to_hex(key), to_hex(hash_bytes(answer, key)), answer);
}

}  // namespace

fs::path cache_folder(const std::string& setting) {
  if (!setting.empty()) return setting == "none" ? "" : setting;
  for (const char* variable : {"XDG_CACHE_HOME", "LOCALAPPDATA"}) {
    if (const fs::path cache = environment_variable(variable); !cache.empty())
      return cache / "hunch";
  }
  const fs::path home = environment_variable("HOME");
  return home.empty() ? home : home / ".cache/hunch";
}

AnswerCache::AnswerCache(const fs::path& path) {
  if (path.empty()) return;
  try {
    create_folder(path.parent_path());
    file_.emplace(path, File::Mode::Append);
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
      if (lines.eof()) file_->write("\n");
      if (line.size() < 2 * (kHexDigits + 1)) continue;
      uint64_t key = 0;
      std::from_chars(line.data(), line.data() + kHexDigits, key, 16);
      std::string answer = line.substr(2 * (kHexDigits + 1));
      if (line == to_line(key, answer)) answers_[key] = std::move(answer);
    }
  } catch (const Error& error) {
    give_up_file(error);
  }
}

void AnswerCache::give_up_file(const std::exception& error) {
  note(fmt::format("warning: the engine's scores will not be kept: {}", error.what()));
  file_.reset();
}

std::string AnswerCache::get(std::string_view question,
                             const std::function<std::string()>& compute) {
  const uint64_t key = hash_bytes(question);
  std::unique_lock lock(mutex_);
  if (const auto found = answers_.find(key); found != answers_.end()) return found->second;
  lock.unlock();
  std::string answer = compute();
  lock.lock();
  const auto [stored, added] = answers_.emplace(key, std::move(answer));
  try {
    if (added && file_) file_->write(to_line(key, stored->second) + '\n');
  } catch (const Error& error) {
    give_up_file(error);
  }
  return stored->second;
}

}  // namespace hunch
