#include "review/kept_reviews.h"

#include <zstd.h>

#include "util/error.h"
#include "util/hash.h"
#include "util/io/decompress.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

constexpr std::string_view kReviewSuffix = ".hunch-review";

/// With a checksum, so that damage shows.
std::string pack_zstd(std::string_view text) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), bytes.data(), bytes.size(), text.data(), text.size());
  if (ZSTD_isError(size) != 0) fail("cannot compress a review: {}", ZSTD_getErrorName(size));
  return bytes.substr(0, size);
}

}  // namespace

KeptReviews::KeptReviews(fs::path folder, std::string_view method) : folder_(std::move(folder)) {
  if (!is_on()) return;
  try {
    method_ = hash_bytes(method, hash_bytes(MappedFile(executable_path()).bytes()));
    create_folder(folder_);
    const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(30);
    for (const auto& entry : fs::directory_iterator(folder_)) {
      // Another run may be removing them too.
      std::error_code gone;
      if (entry.path().extension() == kReviewSuffix && entry.last_write_time(gone) < oldest)
        fs::remove(entry, gone);
    }
  } catch (const std::runtime_error& error) {
    give_up(error);
  }
}

fs::path KeptReviews::path_of(std::string_view game) const {
  return folder_ / to_hex(hash_bytes(game, method_)).append(kReviewSuffix);
}

void KeptReviews::give_up(const std::exception& error) {
  note(fmt::format("warning: finished reviews will not be kept: {}", error.what()));
  folder_.clear();
}

Json KeptReviews::find(std::string_view game) const {
  if (!is_on()) return nullptr;
  try {
    fs::last_write_time(path_of(game), fs::file_time_type::clock::now());
    const auto source = decompress(open_bytes(path_of(game)), Compression::Zstd, "a review");
    std::string text;
    while (source->read(text)) {
    }
    return source->cut_off() ? Json() : parse_json(text);
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

void KeptReviews::keep(std::string_view game, const Json& review) {
  try {
    if (is_on()) write_file_atomically(path_of(game), pack_zstd(to_text(review)));
  } catch (const Error& error) {
    give_up(error);
  }
}

}  // namespace hunch
