#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/output_files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/run_inputs.h"
#include "cli/size_options.h"
#include "model/tensor_file.h"
#include "partition/runner.h"

namespace opfit {
namespace {

std::string range_of(const Tensor& tensor) {
  if (tensor.size() == 0 || !is_computable(tensor.type())) return "";
  const auto [least, most] = std::ranges::minmax(tensor.to_doubles());
  return fmt::format(", from {:.6g} to {:.6g}", least, most);
}

void write_outputs(const std::string& folder, const std::vector<std::string>& names,
                   const std::vector<Tensor>& tensors) {
  OutputFolder output(folder);
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    output.add(fmt::format("output_{}.pb", index),
               [&](std::ostream& out) { write_tensor(out, names[index], tensors[index]); });
  }
  output.commit();
}

}  // namespace

void run_command(const RunOptions& options, std::ostream& out) {
  if (!options.inputs.empty() && !(options.sizes.shapes.empty() && options.sizes.dims.empty())) {
    throw Error("--shape and --dim size random inputs, but --inputs gives the data", "",
                "Leave out one or the other.");
  }
  Runner runner(options.source);
  const std::vector<Tensor> inputs =
      options.inputs.empty() ? random_inputs(runner.inputs(), parse_sizes(options.sizes))
                             : read_inputs(options.inputs, runner.inputs());
  std::vector<Tensor> outputs;
  for (int round = 0; round < options.repeat; ++round) outputs = runner.run(inputs);
  if (!options.output.empty()) write_outputs(options.output, runner.outputs(), outputs);

  out << printable(fmt::format("Ran {} on the CPU", options.source));
  if (runner.target_pieces() > 0)
    out << ", its " << counted(runner.target_pieces(), "target piece") << " too";
  out << (options.inputs.empty() ? ", with seeded random inputs\n" : "\n");
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const Tensor& tensor = outputs[index];
    out << "  " << printable(runner.outputs()[index]) << ": "
        << to_string(Type::of(tensor.type(), tensor.shape())) << range_of(tensor) << '\n';
  }
}

}  // namespace opfit
