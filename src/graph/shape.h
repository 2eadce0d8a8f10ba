#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace hunch {

/// The sizes that are known only when a graph runs.
enum class Axis : uint8_t { Fixed, Batch, Moves, Sequence, Pieces };

struct Sizes {
  int64_t batch = 0;
  int64_t moves = 0;  ///< The legal moves of all positions, as one list.
  int64_t sequence = 0;
  int64_t pieces = 0;  ///< Of all positions, as one list, if the encoder gives one.

  bool operator==(const Sizes&) const = default;
};

/// A constant, plus one run-time size unless the axis is Fixed. A key-value cache that has grown
/// by a token has the length {Sequence, 1}.
struct Dim {
  Axis axis = Axis::Fixed;
  int64_t size = 0;

  constexpr Dim(int64_t fixed) : size(fixed) {}
  constexpr Dim(Axis dynamic, int64_t extra = 0) : axis(dynamic), size(extra) {}

  constexpr bool fixed() const { return axis == Axis::Fixed; }

  constexpr int64_t at(const Sizes& sizes) const {
    switch (axis) {
      case Axis::Batch: return size + sizes.batch;
      case Axis::Moves: return size + sizes.moves;
      case Axis::Sequence: return size + sizes.sequence;
      case Axis::Pieces: return size + sizes.pieces;
      default: return size;
    }
  }

  constexpr bool operator==(const Dim&) const = default;
};

inline std::string to_string(Dim dim) {
  constexpr std::array kAxisNames = {"", "batch", "moves", "sequence", "pieces"};
  const std::string name = kAxisNames[static_cast<size_t>(dim.axis)];
  if (dim.fixed()) return std::to_string(dim.size);
  return dim.size == 0 ? name : name + "+" + std::to_string(dim.size);
}

/// Tensors are dense and row-major.
using Shape = std::vector<Dim>;

inline int64_t element_count(std::span<const Dim> dims, const Sizes& sizes = {}) {
  int64_t count = 1;
  for (const Dim& dim : dims) count *= dim.at(sizes);
  return count;
}

/// How many runs of the last axis a tensor has.
inline int64_t row_count(const Shape& shape, const Sizes& sizes) {
  return element_count(std::span(shape).first(shape.size() - 1), sizes);
}

inline std::vector<int64_t> resolve(const Shape& shape, const Sizes& sizes = {}) {
  std::vector<int64_t> dims;
  dims.reserve(shape.size());
  for (const Dim& dim : shape) dims.push_back(dim.at(sizes));
  return dims;
}

}  // namespace hunch
