#include <iostream>

#include "device/checks.h"

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "arithmetic")
    return hunch::check_arithmetic(words[1]) ? 0 : 1;
  if (words.size() < 3 || words[0] != "speed") {
    std::cerr << "hunch-device-check arithmetic DEVICE | speed PRESET FOLDER [KEY=VALUE...]\n";
    return 2;
  }
  std::cout << hunch::to_text(hunch::time_steps(words[1], std::span(words).subspan(3), words[2]))
            << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
