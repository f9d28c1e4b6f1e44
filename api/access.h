// Between the installed header's classes and the ones inside, several of which have the same names.
#pragma once

#include "core/base/error.h"
#include "executor/fit.h"
#include "partition/pieces/runner.h"

// The installed header makes these names ambiguous, so all that uses them comes before it.
namespace opfit::inner {
using Error = opfit::Error;
using Runner = opfit::Runner;
using Tensor = opfit::Tensor;
}  // namespace opfit::inner

#include "opfit/opfit.h"

namespace opfit::inline v1 {

struct Access {
  // These share the elements.
  static std::vector<Tensor> wrap(std::span<const inner::Tensor> tensors);
  static std::vector<inner::Tensor> unwrap(const std::vector<Tensor>& tensors);
  static const inner::Tensor& unwrap(const Tensor& tensor);

  static Port port(const PlanFile::Port& port);
  static Piece piece(const inner::Runner& runner, std::size_t id);
};

[[noreturn]] void throw_translated(const inner::Error& error);

}  // namespace opfit::inline v1
