// The numbers are the fields of onnx.proto.
#include "convert/onnx_builder.h"

#include "util/error.h"

namespace hunch {
namespace {

constexpr int kIrVersion = 9;
constexpr int kOpset = 20;

enum ElementType : uint8_t { Float = 1, Int32 = 6, Int64 = 7 };

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

ProtoWriter value_info(const std::string& name, const std::optional<Shape>& shape, bool integer) {
  ProtoWriter tensor;
  tensor.integer(1, integer ? Int32 : Float);
  if (shape) {
    ProtoWriter dims;
    for (const Dim& dim : *shape) {
      dims.message(1, dim.fixed() ? ProtoWriter().integer(1, dim.size)
                                  : ProtoWriter().bytes(2, to_string(dim)));
    }
    tensor.message(2, dims);
  }
  return ProtoWriter().bytes(1, name).message(2, ProtoWriter().message(1, tensor));
}

ProtoWriter encode(const OnnxBuilder::Attribute& attribute) {
  constexpr int kType = 20;
  ProtoWriter out;
  out.bytes(1, attribute.name);
  const auto& value = attribute.value;
  if (const auto* real = std::get_if<float>(&value)) out.real(2, *real).integer(kType, 1);
  if (const auto* whole = std::get_if<int64_t>(&value)) out.integer(3, *whole).integer(kType, 2);
  if (const auto* text = std::get_if<std::string>(&value)) out.bytes(4, *text).integer(kType, 3);
  if (const auto* body = std::get_if<ProtoWriter>(&value)) out.message(6, *body).integer(kType, 5);
  if (const auto* list = std::get_if<OnnxBuilder::Ints>(&value)) {
    for (const int64_t each : *list) out.integer(8, each);
    out.integer(kType, 7);
  }
  return out;
}

}  // namespace

std::string OnnxBuilder::fresh_name() { return fmt::format("{}{}", prefix_, names_++); }

void OnnxBuilder::input(const std::string& name, const std::optional<Shape>& shape, bool integer) {
  graph_.message(11, value_info(name, shape, integer));
}

void OnnxBuilder::output(const std::string& name, const std::string& tensor,
                         const std::optional<Shape>& shape) {
  add_node("Identity", {tensor}, {name}, {});
  graph_.message(12, value_info(name, shape, false));
}

std::string OnnxBuilder::constant(int type, std::string_view bytes, const Ints& shape,
                                  std::string name) {
  if (name.empty()) name = fresh_name();
  ProtoWriter tensor;
  for (const int64_t size : shape) tensor.integer(1, size);
  graph_.message(5, tensor.integer(2, type).bytes(8, name).bytes(9, bytes));
  return name;
}

std::string OnnxBuilder::floats(std::span<const float> values, const Ints& shape,
                                std::string name) {
  return constant(Float, bytes_of(values), shape, std::move(name));
}

std::string OnnxBuilder::indices(std::span<const int32_t> values, const Ints& shape) {
  return constant(Int32, bytes_of(values), shape, "");
}

std::string OnnxBuilder::list(const Ints& values) {
  return constant(Int64, bytes_of<int64_t>(values), {std::ssize(values)}, "");
}

void OnnxBuilder::add_node(std::string_view op, const Names& inputs, const Names& outputs,
                           const Attributes& attributes) {
  ProtoWriter node;
  for (const std::string& name : inputs) node.bytes(1, name);
  for (const std::string& name : outputs) node.bytes(2, name);
  node.bytes(3, "make_" + outputs.back());
  if (const size_t dot = op.rfind('.'); dot != std::string_view::npos) {
    node.bytes(7, other_domain_ = op.substr(0, dot));
    op.remove_prefix(dot + 1);
  }
  node.bytes(4, op);
  for (const Attribute& attribute : attributes) node.message(5, encode(attribute));
  graph_.message(1, node);
}

std::string OnnxBuilder::node(std::string_view op, const Names& inputs,
                              const Attributes& attributes, int outputs) {
  Names names(outputs);
  for (std::string& name : names) name = fresh_name();
  add_node(op, inputs, names, attributes);
  return names.back();
}

ProtoWriter OnnxBuilder::graph() const { return ProtoWriter(graph_).bytes(2, prefix_); }

std::string OnnxBuilder::model(
    std::span<const std::pair<std::string, std::string>> metadata) const {
  constexpr size_t kMostFileBytes = (size_t{1} << 31) - (size_t{1} << 20);
  if (graph_.text().size() > kMostFileBytes)
    fail("the model is over ONNX's limit of 2 GB for a file");
  ProtoWriter model;
  model.integer(1, kIrVersion).bytes(2, "Hunch").bytes(3, HUNCH_VERSION).message(7, graph());
  model.message(8, ProtoWriter().bytes(1, "").integer(2, kOpset));
  if (!other_domain_.empty()) model.message(8, ProtoWriter().bytes(1, other_domain_).integer(2, 1));
  for (const auto& [key, value] : metadata)
    model.message(14, ProtoWriter().bytes(1, key).bytes(2, value));
  return model.text();
}

}  // namespace hunch
