// Finished reviews on disk, so that a run that is stopped can go on.
#pragma once

#include "util/io/file.h"
#include "util/json.h"

namespace hunch {

class KeptReviews {
 public:
  /// `method` says all that a review depends on, besides its game and this program. With an empty
  /// `folder`, or one that cannot be written, nothing is kept. Reviews that have not been used for
  /// a month are removed.
  KeptReviews(fs::path folder, std::string_view method);

  bool is_on() const { return !folder_.empty(); }

  /// `game` is its text. Null if there is none, or it is damaged.
  Json find(std::string_view game) const;
  void keep(std::string_view game, const Json& review);

 private:
  fs::path path_of(std::string_view game) const;
  void give_up(const std::exception& error);

  fs::path folder_;
  uint64_t method_ = 0;
};

}  // namespace hunch
