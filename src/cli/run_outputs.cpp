#include "cli/run_outputs.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/npy.h"
#include "base/output_files.h"
#include "base/text.h"
#include "model/tensor_file.h"

namespace opfit {
namespace {

bool names_one_file(const RunOptions& options) {
  std::error_code ignored;
  return options.output_format != "pb" && to_lower(options.output).ends_with(".npy") &&
         !std::filesystem::is_directory(options.output, ignored);
}

FileWriter as_npy(const std::string& name, const Tensor& tensor) {
  return [&](std::ostream& out) {
    try {
      write_npy(out, tensor);
    } catch (const Error& error) {
      throw error.within(fmt::format("output '{}'", name));
    }
  };
}

}  // namespace

void require_place_for_outputs(const RunOptions& options, const std::vector<std::string>& names) {
  if (!names_one_file(options) || names.size() == 1) return;
  throw Error(fmt::format("a .npy file holds one array, and the model has {}",
                          counted(names.size(), "output")),
              options.output, "Give -o a folder, and add --output-format npy.");
}

void write_outputs(const RunOptions& options, const std::vector<std::string>& names,
                   const std::vector<Tensor>& tensors) {
  if (options.output.empty()) return;
  if (names_one_file(options)) {
    write_file(options.output, as_npy(names.front(), tensors.front()));
    return;
  }
  OutputFolder folder(options.output);
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    if (options.output_format == "npy") {
      folder.add(fmt::format("output_{}.npy", index), as_npy(names[index], tensors[index]));
    } else {
      folder.add(fmt::format("output_{}.pb", index),
                 [&](std::ostream& out) { write_tensor(out, names[index], tensors[index]); });
    }
  }
  folder.commit();
}

}  // namespace opfit
