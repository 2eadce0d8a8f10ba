#include <iostream>

#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "data/selection/filter.h"
#include "net/lichess.h"
#include "net/lichess_export.h"
#include "review/collection.h"
#include "review/engine_judge.h"
#include "review/kept_reviews.h"
#include "review/render/render.h"
#include "review/render/wording.h"
#include "util/os/system.h"
#include "util/progress.h"
#include "util/threads/thread_pool.h"

namespace hunch {
namespace {

constexpr int kNewestOnLichess = 10;

struct ReviewFlags {
  std::string input;
  std::string lichess;
  std::string lichess_url{kLichessUrl};
  std::optional<int> game;
  std::optional<int> max_games;
  std::optional<std::string> player;
  FilterSettings filter;
  std::optional<int> elo;
  GivenRatings ratings;
  ModelChoice model;
  JudgeSettings judge;
  std::string cache;
  int threads = 0;
  fs::path pgn;
  fs::path html;
  bool overwrite = false;
  bool json = false;
};

void add_flags(CLI::App& command, ReviewFlags& options) {
  auto* input = command.add_option("file", options.input,
                                   "A PGN file, - for stdin, or a link to a game on Lichess");
  command.add_option("--lichess", options.lichess, "A Lichess user name, or a link to a game")
      ->excludes(input);
  command.add_option("--game", options.game, "Only the game at this place in the file, from 1")
      ->check(within({1}));
  command.add_option("--player", options.player, "Only this player's games, summed up for them");
  command
      .add_option("--max-games", options.max_games,
                  "Only the newest this many (default: all of a file, or 10 on Lichess)")
      ->check(within({1}));
  command.add_option("--since", options.filter.since,
                     "Played in or after this year, month or day (2024, 2024-03, 2024-03-17)");
  command.add_option("--until", options.filter.until,
                     "Played in or before this year, month or day");
  command
      .add_option("--speed", options.filter.speed,
                  "Any of ultrabullet, bullet, blitz, rapid, classical, correspondence")
      ->delimiter(',')
      ->allow_extra_args(false);
  const auto rating = within({0, kHighestRating});
  command.add_option("--elo", options.elo, "Both players' Lichess rating, in place of the file's")
      ->check(rating);
  command.add_option("--white-elo", options.ratings[White], "White's alone")->check(rating);
  command.add_option("--black-elo", options.ratings[Black], "Black's alone")->check(rating);
  command.add_option("--pgn", options.pgn, "Write annotated PGN to this file, or - for stdout");
  command.add_option("--html", options.html, "Write a report to this file, or - for stdout");
  command.add_option("--cache", options.cache,
                     "The folder that keeps finished games (default: ~/.cache/hunch), or 'none'");
  add_overwrite_flag(command, options.overwrite);
  add_json_flag(command, options.json);
  add_model_flag(command, options.model.model);
  add_precision_flag(command, options.model.options);
  add_threads_flag(command, options.threads);
  add_lichess_url_flag(command, "--lichess-url", options.lichess_url);
  add_settings_flags(command, options.judge, "Judging");
}

Collection read_games(const ReviewFlags& options) {
  GameChoice selection{options.game, options.player};
  if (options.max_games) selection.most = *options.max_games;
  const Filter filter(options.filter);
  selection.filter = [&](const GameInfo& game) { return !filter.rejection(game); };
  ExportRange range{.speeds = options.filter.speed};
  if (const auto since = parse_date(options.filter.since)) range.since = since->begin;
  if (const auto until = parse_date(options.filter.until)) range.until = until->end - 1;
  const bool online =
      options.input.empty() || (is_lichess_link(options.input) && !fs::exists(options.input));
  const std::string& name = options.input.empty() ? options.lichess : options.input;
  const int newest =
      std::max(options.max_games.value_or(kNewestOnLichess), options.game.value_or(1));
  auto source =
      online ? source_of(export_games(options.lichess_url, name, newest, range)) : open_text(name);
  if (online) selection.owner = export_for(name, newest).player;
  try {
    Collection collection(std::move(source), selection);
    const size_t read = collection.games().size() + collection.skipped().size();
    if (collection.has_more() || (!selection.owner.empty() && std::cmp_equal(read, newest)))
      note(fmt::format("Only the newest {} games are read; --max-games takes more.",
                       online ? read : collection.games().size()));
    return collection;
  } catch (const Error& error) {
    fail("{}: {}", input_name(name), error.what());
  }
}

/// Nothing if the answer is empty.
std::optional<int> ask_rating(Color color) {
  while (true) {
    std::cerr << color_name(color) << "'s Lichess rating (Enter to estimate it from the moves): ";
    std::string line;
    if (!std::getline(std::cin, line) || trim(line).empty()) return std::nullopt;
    const auto rating = parse_number<int>(trim(line));
    if (rating && *rating >= 0 && *rating <= kHighestRating) return rating;
  }
}

GivenRatings settle_ratings(const ReviewFlags& options, const Collection& collection) {
  const bool may_ask = collection.games().size() == 1 && !options.json && options.input != "-" &&
                       is_terminal(stdin) && is_terminal(stderr);
  GivenRatings ratings = options.ratings;
  for (const Color color : kColors) {
    if (!ratings[color]) ratings[color] = options.elo;
    if (!ratings[color] && may_ask && !rating_in(collection.games()[0], color))
      ratings[color] = ask_rating(color);
  }
  return ratings;
}

/// To stdout if there is no file.
void write_output(AtomicFile* file, const std::string& text) {
  if (file == nullptr) {
    print(text);
  } else {
    file->finish_with(text);
  }
}

KeptReviews open_kept_reviews(const ReviewFlags& options, const Reviewer& reviewer,
                              const GivenRatings& ratings) {
  // Nothing tells whether an outside program is still the same.
  const fs::path folder = reviewer.human.move_policy() ? cache_folder(options.cache) : "";
  const auto precision = options.model.options.precision;
  return {folder.empty() ? folder : folder / "reviews",
          fmt::format("{} {} {} {} {}", reviewer.human.name(), reviewer.judge.name(),
                      precision ? static_cast<int>(*precision) : -1, ratings[White].value_or(-1),
                      ratings[Black].value_or(-1))};
}

/// `show` gets each game's review when it is done. After Ctrl-C, an Error says what is kept.
Json review_all(const ReviewFlags& options, const Collection& collection, const Predictor& human,
                const Judge& judge, const std::function<void(const Json&)>& show) {
  const GivenRatings ratings = settle_ratings(options, collection);
  const size_t total = collection.games().size();
  Json entries = Json::array();
  std::optional<KeptReviews> kept;
  const auto stop = [&] {
    fail("stopped after {} of {} games{}", entries.size(), total,
         kept->is_on() ? "; those are kept, and the same command goes on from there" : "");
  };
  ThreadPool pool(thread_count(options.threads));
  const Reviewer reviewer{human, judge, [&](size_t count, const auto& task) {
                            pool.for_each(count,
                                          [&](size_t i) { interrupted() ? stop() : task(i); });
                          }};
  kept = open_kept_reviews(options, reviewer, ratings);
  catch_interrupts();
  Progress progress("reviewing");
  for (size_t i = 0; i < total; ++i) {
    Json review = kept->find(collection.text(i));
    if (review.is_null()) {
      review = review_game(reviewer, collection.games()[i], ratings);
      kept->keep(collection.text(i), review);
    }
    entries.push_back(collection.entry(i, std::move(review)));
    show(entries.back());
    progress.update(static_cast<double>(i + 1) / static_cast<double>(total),
                    fmt::format("{} of {} games", i + 1, total));
  }
  return collection.report(std::move(entries));
}

void run(const ReviewFlags& options) {
  if (options.input.empty() && options.lichess.empty())
    throw CLI::RequiredError("a PGN file or --lichess");
  const auto on_stdout =
      std::ranges::count(std::array{options.json, options.pgn == "-", options.html == "-"}, true);
  if (on_stdout > 1)
    throw CLI::ValidationError("each of --json, --pgn and --html needs a place of its own");
  OutputFiles outputs(options.overwrite, {options.input, options.model.model});
  AtomicFile* pgn = options.pgn == "-" ? nullptr : outputs.claim_if_given(options.pgn);
  AtomicFile* html = options.html == "-" ? nullptr : outputs.claim_if_given(options.html);
  const auto human = open_predictor(options.model);
  if (human->engine_trained())
    fail("{} cannot tell what people play; a review needs a human model", human->name());
  const Collection collection = read_games(options);
  for (const Json& skipped : collection.skipped()) note(wording::skipped_text(skipped));
  for (const PgnGame& game : collection.games()) {
    for (const std::string& warning : to_record(game).warnings)
      note(fmt::format("warning: line {}: {}", game.line, warning));
  }

  std::unique_ptr<Predictor> strong;
  auto judge = open_engine_judge(options.judge);
  if (!judge) {
    strong = open_predictor({std::string(kStrongModel), options.model.options});
    judge = make_model_judge(*strong);
  }
  TextReport report(collection.games().size() == 1);
  const Json reviews = review_all(options, collection, *human, *judge, [&](const Json& review) {
    if (on_stdout > 0) return;
    erase_progress();
    print(report.game(review));
  });

  if (!options.pgn.empty()) write_output(pgn, reviews_to_pgn(reviews));
  if (!options.html.empty()) write_output(html, reviews_to_html(reviews));
  if (options.json) print_json(reviews);
  if (on_stdout == 0) print(TextReport::summary(reviews));
}

}  // namespace

void add_review_command(CLI::App& app) {
  add_command<ReviewFlags>(app, "review",
                           "Review games: the errors, and what players of that rating do",
                           add_flags, run);
}

}  // namespace hunch
