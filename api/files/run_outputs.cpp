#include "api/files/run_outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "api/files/output_paths.h"
#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/npy.h"
#include "core/base/parse_integer.h"
#include "core/base/text.h"
#include "core/model/tensor_file.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

// Named as in ONNX's test data: input_0.pb, output_1.npy.
struct NumberedFile {
  std::string role;  // "input" or "output"
  std::size_t index = 0;
  std::string kind;  // "pb" or "npy"

  std::string name() const { return fmt::format("{}_{}.{}", role, index, kind); }
  auto operator<=>(const NumberedFile&) const = default;
};

// In order. Empty if there is no such folder.
std::vector<NumberedFile> numbered_files(const fs::path& folder, std::string_view role) {
  std::vector<NumberedFile> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    const std::string stem = entry.path().stem();
    const auto index = parse_integer<std::size_t>(stem.substr(stem.rfind('_') + 1));
    for (const char* kind : {"npy", "pb"}) {
      const NumberedFile file{std::string(role), index.value_or(0), kind};
      if (file.name() == entry.path().filename()) files.push_back(file);
    }
  }
  std::ranges::sort(files);
  return files;
}

// "npy", "pb" or "npz" if -o names one such file, and empty if it names a folder.
std::string kind_of_file(const v1::RunOptions& options) {
  std::error_code ignored;
  if (fs::is_directory(options->output, ignored)) return {};
  for (const std::string kind : {"npy", "pb", "npz"}) {
    if (to_lower(options->output).ends_with("." + kind)) return kind;
  }
  return {};
}

std::string kind_in_folder(const v1::RunOptions& options) {
  return options->output_format.empty() ? "pb" : options->output_format;
}

struct Results {
  std::size_t size() const { return tensors.size(); }

  FileWriter writer(std::size_t index, std::string_view kind) const {
    return [this, index, is_npy = kind == "npy"](std::ostream& out) {
      naming(fmt::format("output '{}'", names[index]), [&] {
        is_npy ? write_npy(out, tensors[index]) : write_tensor(out, names[index], tensors[index]);
      });
    };
  }

  // Then nothing is lost if the file is replaced, and nothing is stale if it stays.
  bool is_saved_in(const fs::path& file, std::size_t index, std::string_view kind) const {
    if (index >= size() || (kind == "npy" && !is_numpy_type(tensors[index].type()))) return false;
    std::ostringstream bytes;
    writer(index, kind)(bytes);
    const ReadLog not_an_input;
    return MappedFile(file).bytes() == bytes.view();
  }

  const std::vector<std::string>& names;
  const std::vector<Tensor>& tensors;
};

[[noreturn]] void throw_test_data(const fs::path& file, std::string_view role) {
  throw Error(fmt::format("this is an {} of the test data beside it, and would be lost", role),
              file.string(), "Choose another folder with -o, or remove the file first.");
}

// Whether `file` is named for `role`, and lies among files of the `other_role`.
bool is_test_file(const fs::path& file, std::string_view role, std::string_view other_role) {
  const std::vector<NumberedFile> alike = numbered_files(file.parent_path(), role);
  return std::ranges::count(alike, file.filename().string(), &NumberedFile::name) > 0 &&
         !numbered_files(file.parent_path(), other_role).empty();
}

void write_to_file(JobFiles& files, const fs::path& file, const std::string& kind,
                   const Results& results) {
  std::error_code ignored;
  const fs::path real = fs::canonical(file, ignored);
  const bool is_input = is_test_file(real, "input", "output");
  if ((is_input || is_test_file(real, "output", "input")) && !results.is_saved_in(real, 0, kind))
    throw_test_data(file, is_input ? "input" : "expected output");
  files.add(file, results.writer(0, kind));
}

// The new outputs replace an earlier run's as a whole: those of their kind that count up from 0.
// Returns the earlier ones that no new one takes the place of.
std::vector<std::string> surplus_outputs(const fs::path& folder, const std::string& kind,
                                         const Results& results) {
  const bool is_test_data = !numbered_files(folder, "input").empty();
  std::vector<std::string> surplus;
  std::size_t next = 0;
  for (const NumberedFile& earlier : numbered_files(folder, "output")) {
    const fs::path file = folder / earlier.name();
    const bool counts_up = earlier.kind == kind && earlier.index == next;
    if (counts_up) ++next;
    const bool is_replaced = earlier.kind == kind && earlier.index < results.size();
    if (!is_test_data && (is_replaced || counts_up)) {
      if (!is_replaced) surplus.push_back(earlier.name());
    } else if (!results.is_saved_in(file, earlier.index, earlier.kind)) {
      if (is_test_data) throw_test_data(file, "expected output");
      throw Error("this is from another run, and would pass for an output of this one",
                  file.string(), "Choose another folder with -o, or remove the file first.");
    }
  }
  return surplus;
}

void write_to_folder(JobFiles& files, const fs::path& folder, const std::string& kind,
                     const Results& results) {
  files.claim_folder(folder);
  const std::vector<std::string> surplus = surplus_outputs(folder, kind, results);
  for (std::size_t index = 0; index < results.size(); ++index)
    files.add_to_folder(NumberedFile{"output", index, kind}.name(), results.writer(index, kind));
  // Last, so that whatever a kill leaves still counts up from 0.
  for (const std::string& name : surplus) files.remove_from_folder(name);
}

}  // namespace

void require_place_for_outputs(const JobFiles& files, const v1::RunOptions& options,
                               const std::vector<std::string>& names) {
  if (options->output.empty()) return;
  if (!is_one_of(kind_in_folder(options), {"pb", "npy"}))
    throw Error(fmt::format("there is no output format '{}'", options->output_format), "",
                "Choose pb or npy.");
  const std::string kind = kind_of_file(options);
  if (kind.empty()) {
    for (const NumberedFile& earlier : numbered_files(options->output, "output"))
      files.require_unread(fs::path(options->output) / earlier.name());
    return require_folder_name(options->output,
                               "It is for the model's outputs. Save the summary with > FILE.");
  }
  files.require_unread(options->output);
  const std::string hint =
      kind == "pb" ? "Give -o a folder." : "Give -o a folder, and add --output-format npy.";
  if (kind == "npz") throw Error("opfit does not write .npz archives", options->output, hint);
  if (!options->output_format.empty() && options->output_format != kind) {
    throw Error(fmt::format("--output-format {} does not match the name", options->output_format),
                options->output, "Leave the flag out, or give -o a folder.");
  }
  if (names.size() != 1) {
    throw Error(fmt::format("a .{} file holds one array, and the model has {}", kind,
                            counted(names.size(), "output")),
                options->output, hint);
  }
  require_place_for_tensor(options->output);
}

void add_outputs(JobFiles& files, const v1::RunOptions& options,
                 const std::vector<std::string>& names, const std::vector<Tensor>& tensors) {
  if (options->output.empty()) return;
  const Results results{names, tensors};
  if (const std::string kind = kind_of_file(options); !kind.empty()) {
    write_to_file(files, options->output, kind, results);
  } else {
    write_to_folder(files, options->output, kind_in_folder(options), results);
  }
}

}  // namespace opfit
