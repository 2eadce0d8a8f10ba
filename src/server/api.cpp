#include "server/api.h"

#include <algorithm>

#include "predict/fields.h"
#include "predict/question.h"
#include "server/pages.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

constexpr std::string_view kPrefix = "/api/v1/";

bool is_built_in(std::string_view model) { return model == kDefaultModel || model == kStrongModel; }

/// A file's or a run folder's own name, so that no answer gives a path away.
std::string public_name(const std::string& model) {
  fs::path path = fs::absolute(model).lexically_normal();
  if (!path.has_filename() || path.filename() == kModelFileName) path = path.parent_path();
  return (fs::is_directory(path) ? path.filename() : path.stem()).string();
}

/// Parsing takes time in the square of the number of keys and objects, so they are counted first.
Json parse_body(std::string_view body) {
  constexpr int kMostParts = 10'000;
  int parts = 0;
  bool in_text = false;
  for (size_t i = 0; i < body.size(); ++i) {
    if (body[i] == '\\') {
      ++i;
    } else if (body[i] == '"') {
      in_text = !in_text;
    } else if (!in_text && (body[i] == '{' || body[i] == ':') && ++parts > kMostParts) {
      fail("a request may hold at most {} keys and objects", with_commas(kMostParts));
    }
  }
  return parse_json(body);
}

Reply wrong_method(const Call& call, const std::string& allowed) {
  Reply reply = error_reply(405, fmt::format("{} takes {}", quote(call.path), allowed));
  reply.headers.emplace_back("Allow", allowed);
  return reply;
}

}  // namespace

Api::Api(const ServerSettings& settings)
    : settings_(settings),
      threads_(thread_count(settings.threads)),
      engine_judge_(open_engine_judge(settings.judge)),
      batcher_(threads_),
      requests_("requests", settings.limits.max_queue),
      reviews_("reviews", settings.limits.max_reviews),
      explorations_("positions to explore", settings.limits.max_reviews),
      analysis_(threads_) {
  open_models();
  add_routes();
}

void Api::open_models() {
  std::vector<std::string> wanted = settings_.models;
  for (const std::string_view name : {kDefaultModel, kStrongModel}) {
    if (std::ranges::find(wanted, name) == wanted.end()) wanted.emplace_back(name);
  }
  std::vector<ServedModel> served;
  const Predictor* human = nullptr;
  for (const std::string& source : wanted) {
    const std::string base = is_built_in(source) ? source : public_name(source);
    std::string name = base;
    const auto taken = [&] {
      return (is_built_in(to_lower(name)) && !is_built_in(source)) ||
             std::ranges::any_of(served, [&](const ServedModel& other) {
               return equals_ignoring_case(other.name, name);
             });
    };
    for (int number = 2; taken(); ++number) name = fmt::format("{}-{}", base, number);
    const Predictor& model =
        *models_.emplace_back(open_predictor({source, settings_.predictor}, name));
    served.push_back(
        {name, batched_.emplace_back(batcher_.wrap(model)).get(), is_built_in(source)});
    if (human == nullptr && !model.engine_trained()) human = &model;
    if (source == kStrongModel) model_judge_ = make_model_judge(model);
  }
  service_.emplace(Service{std::move(served), *human, *model_judge_, engine_judge_.get(),
                           settings_.limits.max_plies, fresh_seed});
}

void Api::add_routes() {
  const auto quick = [this](Json (Service::*method)(const Json&) const) {
    return Route{&requests_, [this, method](const Json& request, const Call&) {
                   return std::invoke(method, *service_, request);
                 }};
  };
  const auto slow = [this](Queue& queue,
                           Json (Service::*method)(const Json&, const ForEach&) const) {
    return Route{&queue, [this, method](const Json& request, const Call& call) {
                   return std::invoke(method, *service_, request, analysis_for(call));
                 }};
  };
  routes_ = {{"health", {nullptr, [this](const Json&, const Call&) { return health(); }}},
             {"models", {nullptr, [this](const Json&, const Call&) { return service_->models(); }}},
             {"predict", quick(&Service::predict)},
             {"move", quick(&Service::move)},
             {"draw", quick(&Service::draw)},
             {"position", quick(&Service::position)},
             {"pgn", quick(&Service::pgn)},
             {"games", quick(&Service::games)},
             {"review", slow(reviews_, &Service::review)},
             {"explore", slow(explorations_, &Service::explore)},
             {"difficulty", slow(explorations_, &Service::difficulty)},
             {"traps", slow(explorations_, &Service::traps)},
             {"repertoire", slow(explorations_, &Service::repertoire)},
             {"insights", quick(&Service::insights)},
             {"opponent", quick(&Service::opponent)},
             {"archive",
              {&reviews_,
               [this](const Json& request, const Call&) { return fetch_from_archive(request); }}},
             {"lichess", {&reviews_, [this](const Json& request, const Call&) {
                            return fetch_from_lichess(request);
                          }}}};
}

ForEach Api::analysis_for(const Call& call) {
  return [this, &call](size_t count, const std::function<void(size_t)>& task) {
    ThreadPool(static_cast<int>(std::min<size_t>(threads_, count)))
        .for_each(count, [&](size_t index) {
          const std::scoped_lock turn(analysis_);
          if (call.abandoned()) throw Refusal(400, "the connection was closed before the answer");
          task(index);
        });
  };
}

Json Api::health() const {
  const Batcher::Totals totals = batcher_.totals();
  return {{"status", "ok"},
          {"version", HUNCH_VERSION},
          {"queued", requests_.size()},
          {"reviews", reviews_.size()},
          {"predictions", totals.predictions},
          {"batches", totals.batches}};
}

Json Api::fetch_from_lichess(const Json& request) {
  check_request(request, std::array<std::string_view, 2>{"source", "max"});
  const auto source = text_field(request, "source");
  if (!source) fail("the request needs source: a Lichess user name, or a link to a game");
  const int most = whole_field(request, "max", {1, kMostExported}).value_or(kUsualGames);
  const std::scoped_lock turn(fetching_);
  return service_->list_games(export_games(settings_.lichess_url, *source, most),
                              export_for(*source, most).player);
}

Json Api::fetch_from_archive(const Json& request) {
  const ArchivePart part = read_archive_part(request);
  const std::string& server = part.on_lichess ? settings_.lichess_url : settings_.chess_com_url;
  const std::scoped_lock turn(fetching_);
  return {{"name", part.user()}, {"text", fetch_archive(server, part)}};
}

Reply Api::route(const Call& call) {
  const bool reads = call.method == "GET" || call.method == "HEAD";
  if (auto page = find_page(call.path)) return reads ? std::move(*page) : wrong_method(call, "GET");
  const auto found = call.path.starts_with(kPrefix)
                         ? routes_.find(std::string_view(call.path).substr(kPrefix.size()))
                         : routes_.end();
  if (found == routes_.end()) {
    return error_reply(404, fmt::format("there is no {}; {}openapi.json lists the API",
                                        quote(call.path), kPrefix));
  }
  if (call.method == "OPTIONS") {
    return {204,
            "",
            "",
            {{"Access-Control-Allow-Methods", "GET, POST"},
             {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
             {"Access-Control-Max-Age", "600"}}};
  }
  if (found->first != "health") settings_.access.check_token(call);
  const auto& [queue, run] = found->second;
  if (queue == nullptr)
    return reads ? Reply{200, to_text(run({}, call))} : wrong_method(call, "GET");
  if (call.method != "POST") return wrong_method(call, "POST");

  const Queue::Place place(*queue);
  Json request;
  try {
    request = parse_body(call.read_body());
    return {200, to_text(run(request, call))};
  } catch (const SiteFailure& failure) {
    return error_reply(502, failure.what());
  } catch (const Error& error) {
    return {400, to_text(write_refusal(request, error))};
  }
}

Reply Api::answer(const Call& call) {
  bool foreign = false;
  Reply reply;
  try {
    settings_.access.check_host(call);
    foreign = settings_.access.check_origin(call);
    reply = route(call);
  } catch (const Refusal& refusal) {
    reply = error_reply(refusal.status(), refusal.what());
  } catch (const std::exception& error) {
    note(fmt::format("error in {}: {}", quote(call.path), error.what()));
    reply = error_reply(500, "the server failed; its log says why");
  }
  if (reply.status == 401) reply.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (reply.status == 429) reply.headers.emplace_back("Retry-After", "1");
  if (foreign) reply.headers.emplace_back("Access-Control-Allow-Origin", call.origin);
  reply.headers.emplace_back("Vary", "Origin");
  reply.headers.emplace_back("X-Content-Type-Options", "nosniff");
  return reply;
}

}  // namespace hunch
