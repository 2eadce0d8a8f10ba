#include "server/batcher.h"

#include <algorithm>
#include <exception>

namespace hunch {
namespace {

constexpr size_t kLargestBatch = 16;

class BatchedPredictor : public Predictor {
 public:
  BatchedPredictor(Batcher& batcher, const Predictor& model) : batcher_(batcher), model_(model) {}

  std::string name() const override { return model_.name(); }
  bool engine_trained() const override { return model_.engine_trained(); }
  bool reads_result() const override { return model_.reads_result(); }
  std::optional<MovePolicy> move_policy() const override { return model_.move_policy(); }

  void predict(std::span<const Query> queries, std::span<Prediction> predictions) const override {
    batcher_.run(model_, queries, predictions);
  }

 private:
  Batcher& batcher_;
  const Predictor& model_;
};

/// The error of each query. One that a model cannot take must not fail the others in its batch.
std::vector<std::exception_ptr> predict_each(const Predictor& model, std::span<const Query> queries,
                                             std::span<Prediction> predictions) {
  std::vector<std::exception_ptr> errors(queries.size());
  try {
    model.predict(queries, predictions);
  } catch (...) {
    if (queries.size() == 1) return {std::current_exception()};
    for (size_t i = 0; i < queries.size(); ++i)
      errors[i] = predict_each(model, queries.subspan(i, 1), predictions.subspan(i, 1))[0];
  }
  return errors;
}

}  // namespace

struct Batcher::Job {
  const Predictor& model;
  std::span<const Query> queries;
  std::span<Prediction> answers;
  size_t taken = 0;
  size_t answered = 0;
  std::exception_ptr error = {};
  std::condition_variable done = {};
};

Batcher::Batcher(int threads) {
  workers_.reserve(threads);
  for (int i = 0; i < threads; ++i) workers_.emplace_back([this] { work(); });
}

Batcher::~Batcher() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  arrived_.notify_all();
}

std::unique_ptr<Predictor> Batcher::wrap(const Predictor& model) {
  return std::make_unique<BatchedPredictor>(*this, model);
}

void Batcher::run(const Predictor& model, std::span<const Query> queries,
                  std::span<Prediction> answers) {
  if (queries.empty()) return;
  Job job{model, queries, answers};
  std::unique_lock lock(mutex_);
  waiting_.push_back(&job);
  arrived_.notify_one();
  job.done.wait(lock, [&] { return job.answered == queries.size(); });
  if (job.error) std::rethrow_exception(job.error);
}

Batcher::Totals Batcher::totals() const {
  const std::scoped_lock lock(mutex_);
  return totals_;
}

std::vector<Batcher::Slot> Batcher::take_batch() {
  const Predictor* model = &waiting_.front()->model;
  std::vector<Slot> slots;
  for (auto next = waiting_.begin(); next != waiting_.end() && slots.size() < kLargestBatch;) {
    Job* job = *next;
    if (&job->model != model) {
      ++next;
      continue;
    }
    while (job->taken < job->queries.size() && slots.size() < kLargestBatch)
      slots.push_back({job, job->taken++});
    next = waiting_.erase(next);
  }
  // The rest of a large request goes to the back, so that it does not hold up a move.
  if (Job* last = slots.back().job; last->taken < last->queries.size()) waiting_.push_back(last);
  return slots;
}

void Batcher::work() {
  std::vector<Query> queries;
  std::vector<Prediction> predictions;
  std::unique_lock lock(mutex_);
  while (true) {
    arrived_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    const std::vector<Slot> slots = take_batch();
    if (!waiting_.empty()) arrived_.notify_one();
    lock.unlock();

    queries.clear();
    for (const Slot& slot : slots) queries.push_back(slot.job->queries[slot.index]);
    predictions.resize(slots.size());
    const auto errors = predict_each(slots[0].job->model, queries, predictions);

    lock.lock();
    totals_.predictions += slots.size();
    ++totals_.batches;
    for (size_t i = 0; i < slots.size(); ++i) {
      Job& job = *slots[i].job;
      std::swap(job.answers[slots[i].index], predictions[i]);
      if (errors[i]) job.error = errors[i];
      if (++job.answered == job.queries.size()) job.done.notify_one();
    }
  }
}

}  // namespace hunch
