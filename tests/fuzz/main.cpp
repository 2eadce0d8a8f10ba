// hunch-fuzz --target=NAME CORPUS [libFuzzer's flags]. Without arguments it lists the targets.
#include <cstdlib>
#include <iostream>

#include "encodings/icu_decoder.h"
#include "fuzz.h"
#include "model/network.h"
#include "util/registry.h"

namespace hunch::fuzz {
namespace {

const Target* chosen = nullptr;

Registry<Target>& targets() {
  static Registry<Target> all("target", {});
  return all;
}

}  // namespace

bool add_target(std::string_view name, Target target) {
  targets().add(name, target);
  return true;
}

void require(bool condition, std::string_view rule) {
  if (condition) return;
  std::cerr << "broken: " << rule << '\n';
  std::abort();
}

fs::path scratch_file(std::string_view name, std::string_view bytes) {
  static const ScratchFolder folder;
  // Some file systems write a file out when it is cut short, which is slow.
  fs::remove(folder.path() / name);
  File(folder.path() / name, File::Mode::Replace).write(bytes);
  return folder.path() / name;
}

std::string tiny_model(ModelSpec spec) {
  spec.width = spec.policy_width = 2;
  spec.depth = spec.heads = 1;
  spec.square_bias = false;
  const fs::path path = scratch_file("tiny", "");
  save_model({spec, initial_weights(build_network(spec, *make_encoder(spec)), 0)}, path);
  return read_file(path);
}

}  // namespace hunch::fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's own.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  using namespace hunch::fuzz;
  constexpr std::string_view kFlag = "--target=";
  if (*argc < 3 || !std::string_view((*argv)[1]).starts_with(kFlag)) {
    for (const std::string_view name : targets().names()) std::cout << name << '\n';
    std::exit(0);
  }
  hunch::use_text_decoder(hunch::decode_with_icu);
  chosen = &targets().at((*argv)[1] + kFlag.size());
  if (const hunch::fs::path corpus = (*argv)[2]; hunch::fs::is_directory(corpus)) {
    int number = 0;
    for (const std::string& seed : chosen->seeds())
      hunch::write_file_atomically(corpus / fmt::format("seed-{}", number++), seed);
    // A first seed that is refused would leave most of the reader untried.
    chosen->run(chosen->seeds().front());
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    hunch::fuzz::chosen->run({reinterpret_cast<const char*>(data), size});
  } catch (const hunch::Error& error) {
    hunch::fuzz::require(*error.what() != '\0', "an error says what is wrong");
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
