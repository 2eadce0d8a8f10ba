#pragma once

#include <map>
#include <memory>

#include "server/admission.h"
#include "server/batcher.h"
#include "server/server.h"
#include "service/service.h"

namespace hunch {

/// Holds the models, and turns each call into its reply.
class Api {
 public:
  explicit Api(const ServerSettings& settings);

  /// Safe to call from many threads. Every failure becomes a reply.
  Reply answer(const Call& call);

 private:
  struct Route {
    Queue* queue;  ///< Null for a GET, which costs nothing and has no body.
    std::function<Json(const Json& request, const Call& call)> run;
  };

  void open_models();
  void add_routes();
  Reply route(const Call& call);
  Json health() const;
  Json fetch_from_lichess(const Json& request);
  Json fetch_from_archive(const Json& request);
  ForEach analysis_for(const Call& call);

  const ServerSettings& settings_;
  int threads_;
  std::vector<std::unique_ptr<Predictor>> models_;
  std::unique_ptr<Judge> model_judge_;
  std::unique_ptr<Judge> engine_judge_;
  Batcher batcher_;
  std::vector<std::unique_ptr<Predictor>> batched_;
  std::optional<Service> service_;

  Queue requests_;
  Queue reviews_;
  Queue explorations_;
  /// Every review's positions take turns here, and moves never do.
  FairSemaphore analysis_;
  /// Lichess and chess.com ask for one request at a time.
  std::mutex fetching_;
  std::map<std::string, Route, std::less<>> routes_;
};

}  // namespace hunch
