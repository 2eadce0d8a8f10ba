#include "convert/import.h"

#include <map>

#include "util/io/decompress.h"

namespace hunch {
namespace {

/// Unpacked. The largest lc0 nets of Maia-1's kind have a tenth of that.
constexpr size_t kMostBytes = size_t{1} << 30;

std::string unpack(std::string_view packed, Compression compression) {
  const auto source = decompress(source_of(std::string(packed)), compression, "it");
  std::string bytes;
  while (source->read(bytes)) {
    if (bytes.size() > kMostBytes) fail("it unpacks to over the limit of {} GB", kMostBytes >> 30);
  }
  if (source->cut_off()) fail("it is cut off");
  return bytes;
}

std::string describe_content(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 4096);
  if (head.empty()) return "an empty file";
  if (head.size() > 8 && head[8] == '{' && head[7] == 0) {
    return head.find("hunch-model") != std::string_view::npos
               ? "a Hunch model, which --model takes as it is"
               : "a safetensors file";
  }
  if (head[0] == '\x80') return "a bare pickle, or a checkpoint from before PyTorch 1.6";
  if (head.starts_with("GGUF")) return "a GGUF model";
  if (head.starts_with("\x89HDF")) return "an HDF5 file";
  if (head[0] == 8 && head.size() > 2 && (head[2] == 0x12 || head[2] == 0x3a))
    return "an ONNX model";
  if (head.starts_with("version https://git-lfs"))
    return "a Git LFS pointer, not the file that it points to";
  const auto binary = [](char c) { return c >= 0 && c < ' ' && !is_space(c); };
  if (std::ranges::any_of(head, binary)) return "binary data of an unknown kind";
  return "text that starts " + quote(trim(head).substr(0, trim(head).find('\n')));
}

Model read_weights(const fs::path& path) {
  const MappedFile file(path);
  try {
    const auto compression = detect_compression(file.bytes());
    const std::string unpacked = compression ? unpack(file.bytes(), *compression) : "";
    const std::string_view bytes = compression ? unpacked : file.bytes();
    if (!is_lc0_weights(bytes) && !bytes.starts_with("PK")) {
      fail("it is {}{}; expected Maia-1 weights (.pb.gz) or a Maia-3 checkpoint (.pt)",
           describe_content(bytes), compression ? ", compressed" : "");
    }
    Model model = is_lc0_weights(bytes) ? read_maia1(bytes) : read_maia3(bytes);
    check_weights(model);
    return model;
  } catch (const Error& error) {
    fail("cannot import {}: {}", path.string(), error.what());
  }
}

int rating_in_name(const fs::path& path) {
  const std::string name = path.filename().string();
  constexpr std::string_view kDigits = "0123456789";
  for (size_t first = name.find_first_of(kDigits); first != std::string::npos;) {
    const size_t end = std::min(name.find_first_not_of(kDigits, first), name.size());
    const std::string digits = name.substr(first, end - first);
    if (digits.size() == 3 || (digits.size() == 4 && digits >= "1000" && digits < "4000"))
      return std::stoi(digits);
    first = name.find_first_of(kDigits, end);
  }
  fail("the name of {} does not tell its rating; give --ratings", path.string());
}

Model bundle(std::span<const fs::path> files, std::span<const int> ratings) {
  Model all;
  std::map<int, fs::path> by_rating;
  for (size_t i = 0; i < files.size(); ++i) {
    const Model net = read_weights(files[i]);
    if (net.spec.encoder != "maia1")
      fail(
          "{} is a Maia-3 checkpoint, which covers every rating; import it alone, without "
          "--ratings",
          files[i].string());
    if (i > 0 && write_settings(net.spec) != write_settings(all.spec))
      fail("{} and {} are nets of different sizes", files[0].string(), files[i].string());
    all.spec = net.spec;
    const int rating = ratings.empty() ? rating_in_name(files[i]) : ratings[i];
    if (!by_rating.emplace(rating, files[i]).second)
      fail("{} and {} are both for {}", by_rating[rating].string(), files[i].string(), rating);
    const std::string prefix = Model{.spec = {}, .weights = {}, .ratings = {rating}}.net_prefix(0);
    for (const auto& [name, tensor] : net.weights) all.weights[prefix + name] = tensor;
  }
  for (const auto& [rating, file] : by_rating) all.ratings.push_back(rating);
  return all;
}

}  // namespace

Model import_model(std::span<const fs::path> files, std::span<const int> ratings) {
  if (!ratings.empty() && ratings.size() != files.size())
    fail("give a rating for each of the {} files, not {}", files.size(), ratings.size());
  Model model =
      files.size() == 1 && ratings.empty() ? read_weights(files[0]) : bundle(files, ratings);
  Json names = Json::array();
  for (const fs::path& file : files) names.push_back(file.filename().string());
  model.training = {{"imported", names},
                    {"licence", "these weights keep the licence of the project that made them"}};
  return model;
}

}  // namespace hunch
