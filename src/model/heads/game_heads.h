// The heads that learn how a game went: its result, and the time that each move took. network.h
// gives the shape and the meaning of their outputs.
#pragma once

#include "model/heads/head.h"

namespace hunch {

Value result_head(Graph& graph, const ModelSpec& spec, HeadInput input);

/// The cross-entropy of the game's result.
Loss result_loss(Losses& losses, Value logits);

/// Also reads how surprising `policy` finds each move, without sending gradients into it. With
/// `model.time_width`, it reads the hidden layer of `moves` in place of `input`.
Value time_head(Graph& graph, const ModelSpec& spec, HeadInput input, MoveInput& moves,
                Value policy);

/// The negative log-likelihood of the played move's share of the clock.
Loss time_loss(Losses& losses, Value head);

}  // namespace hunch
