#pragma once

#include <map>
#include <string>

namespace hunch {

/// Named means, gathered piece by piece.
class Metrics {
 public:
  struct Total {
    double sum = 0;
    double count = 0;
  };

  void add(const std::string& name, double sum, double count) {
    totals_[name].sum += sum;
    totals_[name].count += count;
  }

  void add(const Metrics& other) {
    for (const auto& [name, total] : other.totals_) add(name, total.sum, total.count);
  }

  /// Leaves out what was never counted.
  std::map<std::string, double> means() const {
    std::map<std::string, double> result;
    for (const auto& [name, total] : totals_) {
      if (total.count > 0) result[name] = total.sum / total.count;
    }
    return result;
  }

  const std::map<std::string, Total>& totals() const { return totals_; }

 private:
  std::map<std::string, Total> totals_;
};

}  // namespace hunch
