// Loading a model, and predicting with it.
#include "api/handles.h"
#include "chess/notation.h"
#include "play/policy.h"
#include "util/os/system.h"

using namespace hunch;

namespace {

hunch_model* open_model(const Model& model, const std::string& name, const char* precision,
                        int threads) {
  constexpr int kMostThreads = 1024;
  if (threads < 0 || threads > kMostThreads) fail("threads must be from 0 to {}", kMostThreads);
  PredictorOptions options{.threads = thread_count(threads)};
  if (precision != nullptr) {
    options.precision =
        static_cast<Precision>(index_of_name("precision", precision, kPrecisionNames));
  }
  auto predictor = make_predictor(model, name, options);
  std::string full_name = predictor->name();
  return new hunch_model{std::move(predictor), std::move(full_name), name, options.threads,
                         hunch_encoder({model.spec, {}, {}})};
}

hunch_move to_c(const Position& position, const MovePrediction& move) {
  hunch_move plain{{},
                   {},
                   move.p,
                   move.p_play,
                   move.think ? move.think->median() : HUNCH_UNKNOWN,
                   move.value.value_or(HUNCH_UNKNOWN)};
  to_uci(move.move).copy(plain.uci, sizeof plain.uci - 1);
  to_san(position, move.move).copy(plain.san, sizeof plain.san - 1);
  return plain;
}

/// One block holds the predictions and then their moves, so that one call frees it.
hunch_prediction* to_c(std::span<const Query> queries, std::span<const Prediction> predictions) {
  std::vector<hunch_move> moves;
  for (size_t i = 0; i < queries.size(); ++i) {
    for (const MovePrediction& move : predictions[i].moves)
      moves.push_back(to_c(queries[i].game->position(), move));
  }
  auto* plain = static_cast<hunch_prediction*>(::operator new(
      predictions.size() * sizeof(hunch_prediction) + moves.size() * sizeof(hunch_move)));
  auto* next = reinterpret_cast<hunch_move*>(plain + predictions.size());
  std::ranges::copy(moves, next);
  for (size_t i = 0; i < predictions.size(); ++i) {
    const Wdl wdl = predictions[i].wdl.value_or(Wdl{HUNCH_UNKNOWN, HUNCH_UNKNOWN, HUNCH_UNKNOWN});
    plain[i] = {next, predictions[i].moves.size(), wdl.win, wdl.draw, wdl.loss};
    next += plain[i].move_count;
  }
  return plain;
}

}  // namespace

hunch_model* hunch_model_load(const char* name, const char* precision, int threads) {
  return guarded([&] {
    const std::string source(name == nullptr ? kDefaultModel : name);
    return open_model(load_model(source), source, precision, threads);
  });
}

hunch_model* hunch_model_read(const void* bytes, size_t size, const char* precision, int threads) {
  return guarded([&] {
    const std::string_view file(static_cast<const char*>(given(bytes, "the model's memory")), size);
    return open_model(parse_model(file, "the model"), "model", precision, threads);
  });
}

void hunch_model_free(hunch_model* model) { delete model; }

const char* hunch_model_name(const hunch_model* model) {
  return guarded([&] { return given(model, "the model")->name.c_str(); });
}

const hunch_encoder* hunch_model_encoder(const hunch_model* model) {
  return guarded([&] { return &given(model, "the model")->encoder; });
}

hunch_prediction* hunch_predict(const hunch_model* model, const hunch_game* const* games,
                                const hunch_context* contexts, size_t count) {
  return guarded([&] {
    const Predictor& predictor = *given(model, "the model")->predictor;
    std::vector<Query> queries(count);
    for (size_t i = 0; i < count; ++i) {
      queries[i] = {&given(given(games, "the list of games")[i], "a game")->game,
                    read_context(contexts == nullptr ? nullptr : contexts + i)};
    }
    std::vector<Prediction> predictions(count);
    if (count > 0) predictor.predict(queries, predictions);
    return to_c(queries, predictions);
  });
}

void hunch_predictions_free(hunch_prediction* predictions) { ::operator delete(predictions); }
