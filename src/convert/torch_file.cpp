#include "convert/torch_file.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "util/io/bytes.h"
#include "util/text.h"

namespace hunch {
namespace {

using Kind = PickledObject::Kind;

constexpr size_t kLongestName = 1000;
constexpr std::string_view kPickleName = "data.pkl";
constexpr std::string_view kTensorMaker = "torch._utils._rebuild_tensor_v2";
constexpr std::string_view kParameterMaker = "torch._utils._rebuild_parameter";

/// Tensors, and the settings and counters that checkpoints keep beside them.
bool is_plain_data(std::string_view global) {
  constexpr auto kAllowed =
      std::to_array<std::string_view>({kTensorMaker,
                                       kParameterMaker,
                                       "collections.OrderedDict",
                                       "collections.Counter",
                                       "collections.defaultdict",
                                       "torch.Size",
                                       "torch.device",
                                       "torch.float32",
                                       "torch.float16",
                                       "torch.bfloat16",
                                       "argparse.Namespace",
                                       "types.SimpleNamespace",
                                       "pathlib.PosixPath",
                                       "pathlib.WindowsPath",
                                       "__builtin__.set",
                                       "builtins.set",
                                       "__builtin__.dict",
                                       "builtins.dict",
                                       "_codecs.encode",
                                       "numpy.dtype",
                                       "numpy.ndarray",
                                       "numpy.core.multiarray.scalar",
                                       "numpy._core.multiarray.scalar",
                                       "numpy.core.multiarray._reconstruct",
                                       "numpy._core.multiarray._reconstruct"});
  constexpr size_t kLongestStorageName = 32;
  return std::ranges::find(kAllowed, global) != kAllowed.end() ||
         (global.starts_with("torch.") && global.ends_with("Storage") &&
          global.size() <= kLongestStorageName);
}

std::string find_folder(const ZipArchive& archive) {
  for (const auto& [name, member] : archive.members()) {
    if (name.ends_with(kPickleName))
      return std::string(name.substr(0, name.size() - kPickleName.size()));
  }
  fail("it is a zip archive, but no PyTorch checkpoint{}",
       archive.members().empty() ? "" : ": it holds " + quote(archive.members().begin()->first));
}

const PickledObject& item(const PickledObject* list, size_t index) {
  if (list == nullptr || index >= list->items.size())
    fail("it is damaged: a tensor is not described in full");
  return *list->items[index];
}

std::map<std::string, const PickledObject*> tensors_in(const PickledObject& dict) {
  std::map<std::string, const PickledObject*> tensors;
  for (size_t i = 0; i + 1 < dict.items.size(); i += 2) {
    const PickledObject* value = dict.items[i + 1];
    if (value->kind == Kind::Call && value->text == kParameterMaker)
      value = &item(value->arguments, 0);
    if (value->kind != Kind::Call || value->text != kTensorMaker) continue;
    std::string_view name = dict.items[i]->text;
    if (name.size() > kLongestName)
      fail("a tensor's name is over the limit of {} bytes", kLongestName);
    for (const std::string_view prefix : {"module.", "_orig_mod.", "module."}) {
      if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    tensors[std::string(name)] = value->arguments;
  }
  return tensors;
}

float from_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31;
  const auto fraction = static_cast<float>(bits & 1023);
  const float size = exponent == 31  ? HUGE_VALF
                     : exponent == 0 ? std::ldexp(fraction, -24)
                                     : std::ldexp(1024 + fraction, exponent - 25);
  return bits >> 15 == 0 ? size : -size;
}

/// One of PyTorch's floating-point types.
struct Element {
  std::string_view storage;
  size_t size;
  float (*read)(ByteCursor);
};

constexpr std::array<Element, 4> kElements = {{
    {"torch.FloatStorage", 4, [](ByteCursor in) { return in.number<float>(); }},
    {"torch.DoubleStorage", 8,
     [](ByteCursor in) { return static_cast<float>(in.number<double>()); }},
    {"torch.HalfStorage", 2, [](ByteCursor in) { return from_half(in.number<uint16_t>()); }},
    {"torch.BFloat16Storage", 2,
     [](ByteCursor in) { return std::bit_cast<float>(uint32_t{in.number<uint16_t>()} << 16); }},
}};

}  // namespace

TorchFile::TorchFile(std::string_view bytes)
    : archive_(bytes),
      folder_(find_folder(archive_)),
      pickle_(archive_.read(fmt::format("{}{}", folder_, kPickleName)), is_plain_data),
      tensors_(tensors_in(pickle_.root())) {
  if (const std::string order = folder_ + "byteorder";
      archive_.members().contains(order) && archive_.read(order) != "little") {
    fail("it was saved on a big-endian machine");
  }
  const auto& items = pickle_.root().items;
  for (const std::string_view key : {"model", "state_dict", "model_state_dict"}) {
    const auto found = std::ranges::find(items, key, &PickledObject::text);
    if (items.end() - found < 2) continue;
    if (auto inner = tensors_in(*found[1]); !inner.empty()) tensors_ = std::move(inner);
  }
}

std::vector<std::string> TorchFile::names() const {
  std::vector<std::string> all;
  all.reserve(tensors_.size());
  for (const auto& [name, tensor] : tensors_) all.push_back(name);
  return all;
}

Tensor TorchFile::read(const std::string& name) const {
  // The arguments are a storage, an offset into it, the sizes and the strides.
  const PickledObject* arguments = tensors_.at(name);
  const PickledObject* storage = item(arguments, 0).arguments;
  const auto* element = std::ranges::find(kElements, item(storage, 1).text, &Element::storage);
  if (element == kElements.end())
    fail("the tensor {} is a {}", quote(name), quote(item(storage, 1).text));
  const std::string_view data = archive_.read(folder_ + "data/" + item(storage, 2).text);

  constexpr size_t kMostAxes = 8;
  Tensor tensor;
  std::vector<int64_t> strides;
  double count = 1;
  for (const PickledObject* size : item(arguments, 2).items) {
    strides.push_back(item(&item(arguments, 3), strides.size()).integer);
    tensor.shape.push_back(size->integer);
    count *= size->integer > 0 ? static_cast<double>(size->integer) : HUGE_VAL;
  }
  if (strides.size() > kMostAxes ||
      count * static_cast<double>(element->size) > static_cast<double>(data.size())) {
    fail("it is damaged: the tensor {} does not match its bytes", quote(name));
  }
  tensor.values.resize(static_cast<size_t>(count));
  for (size_t i = 0; i < tensor.values.size(); ++i) {
    uint64_t place = item(arguments, 1).integer;
    for (size_t axis = strides.size(), rest = i; axis-- > 0; rest /= tensor.shape[axis])
      place += rest % tensor.shape[axis] * strides[axis];
    tensor.values[i] = element->read(ByteCursor(data, place * element->size));
  }
  return tensor;
}

}  // namespace hunch
