#include "cli/commands.h"
#include "cli/common/flags.h"
#include "cli/common/output.h"
#include "server/server.h"
#include "util/io/stream.h"
#include "util/os/browser.h"
#include "util/os/system.h"
#include "util/progress.h"

namespace hunch {
namespace {

struct ServeFlags {
  ServerSettings server;
  fs::path token_file;
  bool open = false;
  bool json = false;
};

void add_flags(CLI::App& command, ServeFlags& options) {
  ServerSettings& server = options.server;
  command.add_option("--port", server.port, "0 takes any that is free")
      ->check(within({0, 65'535}))
      ->capture_default_str();
  command.add_option("--host", server.host, "The address to listen on; 0.0.0.0 for all of them")
      ->capture_default_str();
  command.add_flag("--open", options.open, "Open the page in a browser");
  command
      .add_option("--model", server.models,
                  "A model to serve beside the built-in ones; the first is the default")
      ->allow_extra_args(false);
  add_precision_flag(command, server.predictor);
  add_threads_flag(command, server.threads);
  add_json_flag(command, options.json);
  add_lichess_url_flag(command, "--lichess-url", server.lichess_url);
  command.add_option("--chess-com-url", server.chess_com_url, "The address of chess.com's API")
      ->envname("HUNCH_CHESS_COM_URL")
      ->capture_default_str();
  add_settings_flags(command, server.access, "Access");
  command
      .add_option("--token-file", options.token_file,
                  "Holds a bearer token that the API then requires (default: HUNCH_TOKEN)")
      ->group("Access");
  add_settings_flags(command, server.limits, "Limits");
  add_settings_flags(command, server.judge, "Judging");
}

std::string required_token(const fs::path& file) {
  std::string token(trim(file.empty() ? environment_variable("HUNCH_TOKEN") : read_text(file)));
  if (token.empty() && !file.empty()) fail("{} holds no token", file.string());
  if (std::ranges::any_of(token, [](char c) { return c <= ' ' || c > '~'; }))
    fail("the token must be one word of printable ASCII");
  return token;
}

void run(const ServeFlags& options) {
  ServerSettings settings = options.server;
  settings.access.token = required_token(options.token_file);
  catch_interrupts();
  serve(settings, interrupted, [&](const std::string& url) {
    if (options.json) {
      print_json({{"url", url}});
    } else {
      print(fmt::format("Hunch is at {}  (Ctrl-C stops it)\n", url));
    }
    if (options.open && !open_in_browser(url)) note("Open that address in a browser.");
  });
}

}  // namespace

void add_serve_command(CLI::App& app) {
  add_command<ServeFlags>(app, "serve", "Play and review in a browser, and answer the HTTP API",
                          add_flags, run);
}

}  // namespace hunch
