// The calls that the server has too, answered by the same code.
#include <algorithm>

#include "api/handles.h"
#include "play/policy.h"
#include "predict/fields.h"
#include "predict/protocol.h"
#include "util/os/system.h"
#include "util/registry.h"
#include "util/threads/thread_pool.h"

using namespace hunch;

namespace {

const Service& service_of(const hunch_model* model) {
  std::call_once(given(model, "the model")->service_made, [model] {
    static const auto human = open_predictor({std::string(kDefaultModel)});
    static const auto strong = open_predictor({std::string(kStrongModel)});
    static const auto judge = make_model_judge(*strong);
    std::vector<ServedModel> served = {{model->short_name, model->predictor.get(), false}};
    for (const auto& [name, other] :
         {std::pair{kDefaultModel, human.get()}, std::pair{kStrongModel, strong.get()}}) {
      if (name == model->short_name) served[0].built_in = true;
      if (name != model->short_name) served.push_back({std::string(name), other, true});
    }
    const Predictor& people = model->predictor->engine_trained() ? *human : *model->predictor;
    model->service.emplace(
        Service{std::move(served), people, *judge, nullptr, kAnyLength, fresh_seed});
  });
  return *model->service;
}

ForEach threads_of(const hunch_model* model) {
  if (model->threads == 1) return one_by_one;
  return [model](size_t count, const std::function<void(size_t)>& task) {
    ThreadPool(model->threads).for_each(count, task);
  };
}

/// For a page that fetches the games itself.
Json lichess_path(const Json& request) {
  const LichessExport wanted =
      export_for(text_field(request, "source").value_or(""),
                 whole_field(request, "max", {1, kMostExported}).value_or(kUsualGames));
  return {{"path", wanted.path}, {"what", wanted.what}, {"player", wanted.player}};
}

/// The same for the call `archive`.
Json archive_path(const Json& request) {
  const ArchivePart part = read_archive_part(request);
  return {{"path", part.path()}, {"name", part.user()}};
}

/// One turn of a call that is judged by an engine which the caller runs. docs/library.md has the
/// keys.
Json relay(const hunch_model* model, const Json& turn) {
  check_request(turn, std::array<std::string_view, 4>{"engine", "call", "request", "searches"});
  const auto engine = text_field(turn, "engine");
  if (!engine) fail("a relayed call needs engine, the name of the one that answers");
  std::call_once(model->relay_made, [&] {
    model->relayed_service.emplace(service_of(model)).engine_judge =
        &model->relay_judge.emplace(*engine);
    model->relayed_service->open_reviews = std::make_shared<OpenReviews>(Service::kMostOpen);
  });
  RelayJudge& judge = *model->relay_judge;
  if (judge.engine() != *engine) fail("this model's engine is {}", quote(judge.engine()));
  for (const Json& search : turn.value("searches", Json::array()))
    judge.receive(text_field(search, "id").value_or(""), text_field(search, "output").value_or(""));

  const Service& service = *model->relayed_service;
  const Json request = turn.value("request", Json::object());
  const Registry<std::function<Json()>> calls(
      "relayed call", {{"review", [&] { return service.review(request, threads_of(model)); }},
                       {"explore", [&] { return service.explore(request, threads_of(model)); }},
                       {"traps", [&] { return service.traps(request, threads_of(model)); }},
                       {"models", [&] { return service.models(); }}});
  Json answer = calls.at(text_field(turn, "call").value_or(""))();
  return {{"answer", std::move(answer)}, {"searches", judge.take_wanted()}};
}

Json call(const hunch_model* model, std::string_view name, const Json& request) {
  const Service& service = service_of(model);
  const Registry<std::function<Json()>> calls(
      "call", {{"predict", [&] { return service.predict(request); }},
               {"move", [&] { return service.move(request); }},
               {"draw", [&] { return service.draw(request); }},
               {"review", [&] { return service.review(request, threads_of(model)); }},
               {"explore", [&] { return service.explore(request, threads_of(model)); }},
               {"difficulty", [&] { return service.difficulty(request, one_by_one); }},
               {"traps", [&] { return service.traps(request, threads_of(model)); }},
               {"repertoire", [&] { return service.repertoire(request, one_by_one); }},
               {"insights", [&] { return service.insights(request); }},
               {"opponent", [&] { return service.opponent(request); }},
               {"archive_path", [&] { return archive_path(request); }},
               {"games", [&] { return service.games(request); }},
               {"position", [&] { return service.position(request); }},
               {"pgn", [&] { return service.pgn(request); }},
               {"models", [&] { return service.models(); }},
               {"relay", [&] { return relay(model, request); }},
               {"lichess_path", [&] { return lichess_path(request); }}});
  return calls.at(name)();
}

}  // namespace

char* hunch_call(const hunch_model* model, const char* name, const char* json) {
  return guarded([&] {
    const Json request = json == nullptr ? Json::object() : parse_json(json);
    return copy_of(to_text(call(model, given(name, "the call's name"), request)));
  });
}

char* hunch_review(const hunch_model* model, const char* pgn) {
  return guarded(
      [&] { return copy_of(to_text(call(model, "review", {{"pgn", given(pgn, "the PGN")}}))); });
}

bool hunch_choose(const hunch_model* model, const hunch_game* game, const hunch_context* context,
                  int32_t seed, hunch_choice* choice) {
  return guarded([&] {
    Json request = write_request(given(game, "the game")->game, read_context(context));
    if (seed != HUNCH_UNKNOWN) request["seed"] = seed;
    const Json answer = service_of(model).move(request);
    const Json& move = answer["move"];
    const auto number = [&](const char* key) {
      return number_field(move, key, {0, HUGE_VAL}).value_or(HUNCH_UNKNOWN);
    };
    *given(choice, "the choice") = {
        {{}, {}, number("p"), number("p_play"), number("think_seconds"), number("value")},
        answer["wait_seconds"],
        answer["resigns"],
        answer["offers_draw"]};
    move["uci"].get<std::string>().copy(choice->move.uci, sizeof choice->move.uci - 1);
    move["san"].get<std::string>().copy(choice->move.san, sizeof choice->move.san - 1);
    return true;
  });
}
