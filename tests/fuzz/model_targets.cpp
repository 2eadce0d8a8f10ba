// Files of weights: ours, lc0's and PyTorch's.
#include "convert/import.h"
#include "fuzz.h"
#include "model/squares/settings.h"
#include "play/policy.h"
#include "util/io/protobuf.h"

namespace hunch::fuzz {
namespace {

void model(std::string_view input) {
  const Model loaded = parse_model(input, "it");
  Game game;
  game.play_text("e4");
  const Prediction prediction = make_predictor(loaded, "it")->predict(game, {1500, 1500, {}, 30});
  require(prediction.moves.size() == 20, "a model answers for every move");
}

Seeds model_seeds() {
  const SquareSettings bare = {.square_features = false, .move_features = false};
  Seeds seeds = {
      tiny_model({.time_head = true, .parts = bare}),
      tiny_model({.action_values = "direct", .trunk = "mamba", .parts = bare}),
      tiny_model(
          {.encoder = "fen", .result_head = false, .policy = "none", .action_values = "bins"})};
  Model calibrated = parse_model(seeds[0], "it");
  calibrated.stored_policy = MovePolicy::calibrated({}, std::nullopt);
  const fs::path path = scratch_file("calibrated", "");
  save_model(calibrated, path);
  seeds.push_back(read_file(path));
  // As in a file that was edited on purpose, so that the fuzzer's changes are not all caught by it.
  for (std::string& seed : seeds) seed[seed.find("checksum")] = 'C';
  return seeds;
}

Seeds lc0_seeds() {
  const auto layer = [](size_t values) {
    return ProtoWriter().real(1, 0.5F).real(2, 1).bytes(3, std::string(2 * values, 'w'));
  };
  const auto convolution = [&](size_t weights) {
    return ProtoWriter().message(1, layer(weights)).message(3, layer(1)).message(4, layer(1));
  };
  const auto unit = ProtoWriter()
                        .message(1, layer(1))
                        .message(2, layer(1))
                        .message(3, layer(2))
                        .message(4, layer(2));
  ProtoWriter weights;
  weights.message(1, convolution(112 * 9))
      .message(2,
               ProtoWriter().message(1, convolution(9)).message(2, convolution(9)).message(3, unit))
      .message(11, convolution(9))
      .message(3, convolution(9))
      .message(6, convolution(1))
      .message(7, layer(64))
      .message(8, layer(1))
      .message(9, layer(3))
      .message(10, layer(3));
  const auto format = ProtoWriter().message(2, ProtoWriter().integer(1, 1).integer(3, 4));
  return {ProtoWriter().message(4, format).message(10, weights).text()};
}

template <class T>
std::string little_endian(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// Uncompressed, and with its checksums left at zero.
std::string zip_of(const std::vector<std::pair<std::string, std::string>>& members) {
  std::string bytes;
  std::string directory;
  for (const auto& [name, data] : members) {
    const std::string sizes = little_endian<uint32_t>(data.size()) +
                              little_endian<uint32_t>(data.size()) +
                              little_endian<uint32_t>(name.size());
    directory += fmt::format("PK\1\2{}{}{}{}{}", std::string(16, 0), sizes, std::string(10, 0),
                             little_endian<uint32_t>(bytes.size()), name);
    bytes += fmt::format("PK\3\4{}{}{}{}", std::string(14, 0), sizes, name, data);
  }
  return bytes + directory + "PK\5\6" + std::string(12, 0) + little_endian<uint32_t>(bytes.size());
}

Seeds torch_seeds() {
  const auto text = [](std::string_view word) {
    return fmt::format("U{}{}", static_cast<char>(word.size()), word);
  };
  std::string pickle = "\x80\2ctorch._utils\n_rebuild_tensor_v2\nq\1(" + text("storage") +
                       "ctorch\nHalfStorage\n" + text("0") + "tQq\2}(";
  const auto add = [&](const std::string& name, char rows, char columns = 0) {
    const std::string shape =
        columns == 0 ? std::string{'K', rows} : std::string{'K', rows, 'K', columns};
    pickle += fmt::format("{}h\1(h\2K\1({}t(K\1K\1ttR", text(name), shape);
  };
  const std::string block = "transformer.layers.0.";
  for (const char* name :
       {"self_attn.mha.out_proj", "self_attn.sm2", "self_attn.sm3", "linear1", "linear2"})
    add(block + name + ".weight", 1, 1);
  for (const char* name : {"self_attn.ln1", "self_attn.ln2", "norm1", "norm2"})
    add(block + name + ".weight", 1);
  add(block + "self_attn.mha.in_proj_weight", 3, 1);
  for (const char* name : {"elo_embedding_low.weight", "elo_embedding_high.weight",
                           "gab_shared_weight", "proj_sq_from.weight", "proj_sq_to.weight",
                           "promo_bias_proj.weight", "fc_value_hid.weight", "fc_value.weight"})
    add(name, 1, 1);
  for (const char* name :
       {"token_projection.bias", "transformer.norm.weight", "last_ln.weight", "fc_value.bias"})
    add(name, 1);
  add("token_projection.weight", 1, 14);
  return {zip_of({{"a/data.pkl", pickle + "u."},
                  {"a/data/0", std::string(32, '<')},
                  {"a/byteorder", "little"}})};
}

/// The seeds are too small to be whole networks, and are refused at the last step.
template <Model (*Read)(std::string_view)>
void import(std::string_view input) {
  const Model read = Read(input);
  try {
    check_weights(read);
  } catch (const Error&) {
    return;
  }
  make_predictor(read, "it")->predict(Game(), {});
}

const bool kModelTargets = add_target("model", {model, model_seeds}) &&
                           add_target("lc0", {import<read_maia1>, lc0_seeds}) &&
                           add_target("pt", {import<read_maia3>, torch_seeds});

}  // namespace
}  // namespace hunch::fuzz
