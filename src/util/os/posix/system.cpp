#include "util/os/system.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#else
#include <malloc.h>
#include <sched.h>
#endif

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "util/error.h"

namespace hunch {
namespace {

std::atomic<bool> interrupt_seen = false;

}  // namespace

int thread_count(int requested) {
  if (requested > 0) return requested;
#ifdef __linux__
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

void prepare_process() { std::signal(SIGXFSZ, SIG_IGN); }

void allow_many_open_files() {
  // macOS refuses more than this, whatever its hard limit says.
  constexpr rlim_t kAmple = 10'240;
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kAmple));
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

fs::path executable_path() {
#ifdef __APPLE__
  uint32_t size = 0;
  ::_NSGetExecutablePath(nullptr, &size);
  std::string path(size, '\0');
  ::_NSGetExecutablePath(path.data(), &size);
  return fs::canonical(path.c_str());
#else
  return fs::read_symlink("/proc/self/exe");
#endif
}

fs::path trusted_certificates() {
  for (const char* file : {"/etc/ssl/certs/ca-certificates.crt",  // Debian, Arch, Alpine, NixOS
                           "/etc/pki/tls/certs/ca-bundle.crt",    // Red Hat
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora
                           "/etc/ssl/ca-bundle.pem",                             // SUSE
                           "/etc/ssl/cert.pem"}) {                               // macOS
    if (::access(file, R_OK) == 0) return file;
  }
  return {};
}

void hand_over(const fs::path& program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program.string());
  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  ::execv(program.c_str(), pointers.data());
  fail("cannot start {}: {}", program.string(), std::generic_category().message(errno));
}

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_seen = true; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGUSR1, &action, nullptr);
}

void release_interrupts() {
  std::signal(SIGINT, SIG_DFL);
  std::signal(SIGTERM, SIG_DFL);
}

uint64_t peak_memory() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  return usage.ru_maxrss;
#else
  return uint64_t{1024} * usage.ru_maxrss;
#endif
}

bool interrupted() { return interrupt_seen; }

LargeBlock::LargeBlock(size_t bytes) {
  constexpr size_t kHugePage = 2 << 20;
  const size_t alignment = bytes >= kHugePage / 4 ? kHugePage : 64;
  bytes = (bytes / alignment + 1) * alignment;
  memory_ = {std::aligned_alloc(alignment, bytes), [](void* memory) { std::free(memory); }};
  if (!memory_) throw std::bad_alloc();
#ifdef __linux__
  if (alignment == kHugePage) ::madvise(memory_.get(), bytes, MADV_HUGEPAGE);
#endif
}

void keep_freed_memory() {
#ifdef __GLIBC__
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 1 << 30);
  ::mallopt(M_TOP_PAD, 64 << 20);
#endif
}

}  // namespace hunch
