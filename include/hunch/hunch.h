/* Hunch's C interface, which hunch.hpp, the Python package and the WebAssembly module all wrap.
 *
 * - Text is UTF-8. Times are seconds, ratings are Lichess's, and chances are the side to move's.
 * - A call that fails returns NULL or false and changes nothing. hunch_last_error() says why.
 * - What a call returns without `const` is the caller's, to give to the matching _free function.
 *   Those all take NULL. What it returns with `const` lives as long as the object that it is from.
 * - Any number of threads may share an object, as long as none changes or frees it meanwhile.
 * - The structs keep their layout in every later version. */
#ifndef HUNCH_HUNCH_H
#define HUNCH_HUNCH_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(HUNCH_BUILDING_LIBRARY)
#define HUNCH_API __declspec(dllexport)
#elif defined(_WIN32)
#define HUNCH_API __declspec(dllimport)
#elif defined(__EMSCRIPTEN__)
#define HUNCH_API __attribute__((used, visibility("default")))
#else
#define HUNCH_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Stands for a number that is not known or not given. */
#define HUNCH_UNKNOWN (-1)

HUNCH_API const char* hunch_version(void);

/** One line on this thread's latest failure. It lasts until the next. */
HUNCH_API const char* hunch_last_error(void);

HUNCH_API void hunch_text_free(char* text);

/* Games */

/** A start position and the moves played from it. */
typedef struct hunch_game hunch_game;

/** NULL for the usual start. */
HUNCH_API hunch_game* hunch_game_new(const char* fen);
HUNCH_API hunch_game* hunch_game_copy(const hunch_game* game);
HUNCH_API void hunch_game_free(hunch_game* game);

/** One move or several, in SAN or UCI: "e4", "e2e4 e7e5", "1. e4 e5 2. Nf3". */
HUNCH_API bool hunch_game_play(hunch_game* game, const char* moves);
HUNCH_API bool hunch_game_undo(hunch_game* game);

HUNCH_API char* hunch_game_fen(const hunch_game* game);
/** In UCI, with spaces between them. */
HUNCH_API char* hunch_game_legal_moves(const hunch_game* game);
/** "1-0", "0-1", "1/2-1/2", or "*" while it goes on. Draws that can be claimed count. */
HUNCH_API const char* hunch_game_result(const hunch_game* game);

/** What a model may know beyond the moves. Wherever one is taken, NULL stands for the default. */
typedef struct hunch_context {
  int32_t elo;              /**< Of the side to move; 1500 if unknown. */
  int32_t opponent_elo;     /**< `elo` if unknown. */
  double clock;             /**< Left before the move. */
  double opponent_clock;    /**< The same for the other side. */
  const char* time_control; /**< As in "180+2", or NULL. */
  const char* result;       /**< For Chess GPT to play towards: "win" (or NULL), "draw", "loss". */
} hunch_context;

/** With everything unknown. */
HUNCH_API hunch_context hunch_default_context(void);

/* Models */

typedef struct hunch_model hunch_model;

/** `name` is "human" (or NULL), "strong" or a path. `precision` is "fp32", "bf16", "int8", or NULL
 * for the model's own. A call that has many positions shares them among `threads`; 0 is every core.
 */
HUNCH_API hunch_model* hunch_model_load(const char* name, const char* precision, int threads);
/** The same from the bytes of a model file, which are not needed afterwards. */
HUNCH_API hunch_model* hunch_model_read(const void* bytes, size_t size, const char* precision,
                                        int threads);
HUNCH_API void hunch_model_free(hunch_model* model);

/** With the hash of its weights. */
HUNCH_API const char* hunch_model_name(const hunch_model* model);

/* Predicting */

typedef struct hunch_move {
  char uci[8];
  char san[8];
  double p;             /**< That a person plays it; for `strong`, a softmax of its ranking. */
  double p_play;        /**< That hunch_choose() does. */
  double think_seconds; /**< The median, or unknown. */
  double value;         /**< The chance to win after it, or unknown. */
} hunch_move;

typedef struct hunch_prediction {
  const hunch_move* moves; /**< Every legal move, best first. None after mate or stalemate. */
  size_t move_count;
  double win; /**< These three are unknown if the model does not say. */
  double draw;
  double loss;
} hunch_prediction;

/** Gives `count` predictions, one for each game's last position. `contexts` is as long, or NULL. */
HUNCH_API hunch_prediction* hunch_predict(const hunch_model* model, const hunch_game* const* games,
                                          const hunch_context* contexts, size_t count);
HUNCH_API void hunch_predictions_free(hunch_prediction* predictions);

typedef struct hunch_choice {
  hunch_move move;
  double wait_seconds; /**< How long a person would take. Never enough to lose on time. */
  bool resigns;        /**< It would rather resign than play the move. */
  bool offers_draw;
} hunch_choice;

/** Plays as a person would. One `seed` of 0 or more serves a whole game, and repeats it;
 * HUNCH_UNKNOWN takes a fresh one. It fails once the game is over. */
HUNCH_API bool hunch_choose(const hunch_model* model, const hunch_game* game,
                            const hunch_context* context, int32_t seed, hunch_choice* choice);

/** Reviews up to 50 games, with the `strong` model as the judge. Gives what `hunch review --json`
 * does. */
HUNCH_API char* hunch_review(const hunch_model* model, const char* pgn);

/** Any of the HTTP API's "predict", "move", "draw", "review", "explore", "difficulty", "games",
 * "position", "pgn" and "models", with the same JSON in and out, and no server. In place of
 * "lichess", which needs a network, "lichess_path" takes its `source` and gives the `path` to fetch
 * and `what` is there. "relay" has a review judged by a UCI engine that the caller runs (see
 * docs/library.md). */
HUNCH_API char* hunch_call(const hunch_model* model, const char* name, const char* json);

/* Encoding, for networks that run elsewhere */

typedef struct hunch_tensor {
  const char* name;
  const void* data; /**< Row after row, of int32_t or float. */
  const int64_t* shape;
  size_t rank;
  bool is_integer;
} hunch_tensor;

typedef struct hunch_tensors {
  const hunch_tensor* items;
  size_t count;
} hunch_tensors;

HUNCH_API void hunch_tensors_free(hunch_tensors* tensors);

/** Turns positions into a network's inputs. */
typedef struct hunch_encoder hunch_encoder;

/** Of a preset, by name or path, after `count` settings such as "data.filter.min_elo=2000". */
HUNCH_API hunch_encoder* hunch_encoder_new(const char* preset, const char* const* settings,
                                           size_t count);
HUNCH_API void hunch_encoder_free(hunch_encoder* encoder);
HUNCH_API const hunch_encoder* hunch_model_encoder(const hunch_model* model);

/** The inputs of the exported ONNX graph, with moves in the order of hunch_game_legal_moves(). */
HUNCH_API hunch_tensors* hunch_encode(const hunch_encoder* encoder, const hunch_game* game,
                                      const hunch_context* context);

/** The same for `count` positions in one batch. `contexts` may be NULL. */
HUNCH_API hunch_tensors* hunch_encode_many(const hunch_encoder* encoder,
                                           const hunch_game* const* games,
                                           const hunch_context* contexts, size_t count);

/** The trainer's endless, shuffled sequence of examples. */
typedef struct hunch_loader hunch_loader;

/** From `count` datasets or files: their training games, or with `validation` the others. The
 * encoder must outlive it. */
HUNCH_API hunch_loader* hunch_loader_new(const hunch_encoder* encoder, const char* const* paths,
                                         size_t count, bool validation, uint64_t seed);
HUNCH_API void hunch_loader_free(hunch_loader* loader);

/** The length of one pass. */
HUNCH_API uint64_t hunch_loader_positions(const hunch_loader* loader);

/** The inputs and targets of `count` examples from number `first` on, which depend on nothing but
 * their numbers and the seed. */
HUNCH_API hunch_tensors* hunch_loader_batch(const hunch_loader* loader, uint64_t first,
                                            size_t count);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
