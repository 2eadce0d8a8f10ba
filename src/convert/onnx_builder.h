// Writes ONNX's protocol buffers. Tensors are known by their names.
#pragma once

#include <span>
#include <string>
#include <variant>
#include <vector>

#include "graph/graph.h"
#include "util/io/protobuf.h"

namespace hunch {

class OnnxBuilder {
 public:
  using Ints = std::vector<int64_t>;
  using Names = std::vector<std::string>;

  struct Attribute {
    std::string name;
    /// The last is a graph.
    std::variant<int64_t, float, std::string, Ints, ProtoWriter> value;
  };

  using Attributes = std::vector<Attribute>;

  /// The names that it makes up start with `prefix`.
  explicit OnnxBuilder(std::string prefix = "t") : prefix_(std::move(prefix)) {}

  /// Without a shape, the tensor may have any.
  void input(const std::string& name, const std::optional<Shape>& shape, bool integer = false);
  void output(const std::string& name, const std::string& tensor,
              const std::optional<Shape>& shape);

  // Constants. An empty `name` has one made up.
  std::string floats(std::span<const float> values, const Ints& shape, std::string name = "");
  std::string indices(std::span<const int32_t> values, const Ints& shape);
  std::string list(const Ints& values);
  std::string scalar(float value) { return floats({&value, 1}, {}); }

  /// Returns the last of its outputs. An operation "domain.Name" is in that domain.
  std::string node(std::string_view op, const Names& inputs, const Attributes& attributes = {},
                   int outputs = 1);

  ProtoWriter graph() const;
  /// The whole file.
  std::string model(std::span<const std::pair<std::string, std::string>> metadata) const;

 private:
  std::string fresh_name();
  std::string constant(int type, std::string_view bytes, const Ints& shape, std::string name);
  void add_node(std::string_view op, const Names& inputs, const Names& outputs,
                const Attributes& attributes);

  std::string prefix_;
  int names_ = 0;
  std::string other_domain_;
  ProtoWriter graph_;
};

}  // namespace hunch
