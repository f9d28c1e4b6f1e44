#include "cli/run_outputs.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/npy.h"
#include "base/output_files.h"
#include "base/text.h"
#include "cli/output_paths.h"
#include "model/tensor_file.h"

namespace opfit {
namespace {

// "npy", "pb" or "npz" if -o names one such file, and empty if it names a folder.
std::string kind_of_file(const RunOptions& options) {
  std::error_code ignored;
  if (std::filesystem::is_directory(options.output, ignored)) return {};
  for (const std::string kind : {"npy", "pb", "npz"}) {
    if (to_lower(options.output).ends_with("." + kind)) return kind;
  }
  return {};
}

FileWriter writer(std::string_view kind, const std::string& name, const Tensor& tensor) {
  return [&, is_npy = kind == "npy"](std::ostream& out) {
    try {
      is_npy ? write_npy(out, tensor) : write_tensor(out, name, tensor);
    } catch (const Error& error) {
      throw error.within(fmt::format("output '{}'", name));
    }
  };
}

}  // namespace

void require_place_for_outputs(const RunOptions& options, const std::vector<std::string>& names) {
  const std::string kind = kind_of_file(options);
  if (kind.empty()) {
    return require_folder_name(options.output,
                               "It is for the model's outputs. Save the summary with > FILE.");
  }
  protect_file(options.output, options.source, "model");
  protect_input_data(options.output, options.inputs);
  const std::string hint =
      kind == "pb" ? "Give -o a folder." : "Give -o a folder, and add --output-format npy.";
  if (kind == "npz") throw Error("opfit does not write .npz archives", options.output, hint);
  if (!options.output_format.empty() && options.output_format != kind) {
    throw Error(fmt::format("--output-format {} does not match the name", options.output_format),
                options.output, "Leave the flag out, or give -o a folder.");
  }
  if (names.size() != 1) {
    throw Error(fmt::format("a .{} file holds one array, and the model has {}", kind,
                            counted(names.size(), "output")),
                options.output, hint);
  }
}

void write_outputs(const RunOptions& options, const std::vector<std::string>& names,
                   const std::vector<Tensor>& tensors) {
  if (options.output.empty()) return;
  if (const std::string kind = kind_of_file(options); !kind.empty()) {
    write_file(options.output, writer(kind, names.front(), tensors.front()));
    return;
  }
  const std::string kind = options.output_format.empty() ? "pb" : options.output_format;
  OutputFolder folder(options.output);
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    folder.add(fmt::format("output_{}.{}", index, kind),
               writer(kind, names[index], tensors[index]));
  }
  folder.commit();
}

}  // namespace opfit
