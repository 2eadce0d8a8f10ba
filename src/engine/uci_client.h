#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "engine/search_output.h"
#include "util/os/process.h"

namespace hunch {

/// One outside engine. A crash, a hang or a nonsensical answer is a ProcessFailure, after which
/// the object is of no more use.
class UciClient {
 public:
  /// `timeout` is the seconds that any one exchange may take.
  UciClient(const std::string& program, double timeout);

  const std::string& name() const { return name_; }

  /// The bounds of a numeric option, if the engine has it.
  std::optional<std::pair<int, int>> range_of(const std::string& option) const;

  /// Does nothing if the engine lacks the option, or has this value for it already.
  void set_option(const std::string& option, const std::string& value);

  /// Clears the engine's memory of earlier searches.
  void forget();

  /// `limit` is what follows "go". The engine's memory is cleared first, so the result does not
  /// depend on earlier searches. The game must not be over.
  SearchResult search(const Game& game, const std::string& limit);
  /// The same, with whatever the engine remembers.
  SearchResult search_on(const Game& game, const std::string& limit);

 private:
  struct Option {
    std::optional<std::pair<int, int>> range;
    std::optional<std::string> value;
  };

  /// Hands each line's words to `visit`, up to and including the line that starts with `last`.
  void read_until(std::string_view last, auto&& visit);

  Process process_;
  double timeout_;
  std::string name_;
  std::map<std::string, Option> options_;
};

}  // namespace hunch
