// Usage: opfit_spec_compiler OUTPUT.cpp SPEC...
//
// Writes the table behind builtin_specs(). Parsing YAML at build time takes a third off a typical
// run.
#include <fmt/format.h>

#include <filesystem>
#include <iostream>
#include <span>

#include "core/base/input_file.h"
#include "core/base/job_files.h"
#include "targets/evidence.h"
#include "targets/yaml_file.h"

namespace opfit {
namespace {

void write_parts(std::ostream& out, const Document& document, std::string& words) {
  out << fmt::format("    {{Document::Form{{{}}}, {}, {}, {}, {}}},\n",
                     static_cast<int>(document.form), document.children.size(), document.key.size(),
                     document.text.size(), document.place.size());
  words += fmt::format("\n    {:?} {:?} {:?}", document.key, document.text, document.place);
  for (const Document& child : document.children) write_parts(out, child, words);
}

void write_table(std::ostream& out, std::span<char*> files) {
  out << "#include \"targets/builtin_specs.h\"\n\nnamespace opfit {\n\n";
  std::string rows;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const std::filesystem::path path(files[index]);
    out << fmt::format("constexpr BuiltinSpec::Part kSpec{}[] = {{\n", index);
    Document spec = parse_document(MappedFile(path).bytes(), path.filename().string());
    tally_record(spec, path.parent_path());
    std::string words;
    write_parts(out, spec, words);
    out << fmt::format("}};\nconstexpr char kWords{}[] ={};\n", index, words);
    rows += fmt::format("    {{{0:?}, kSpec{1}, {{kWords{1}, sizeof kWords{1}}}}},\n",
                        path.stem().string(), index);
  }
  out << "constexpr BuiltinSpec kSpecs[] = {\n"
      << rows << "};\n\n"
      << "std::span<const BuiltinSpec> builtin_specs() { return kSpecs; }\n\n}\n";
}

}  // namespace
}  // namespace opfit

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  try {
    opfit::JobFiles files;
    files.add(argv[1],
              [&](std::ostream& out) { opfit::write_table(out, {argv + 2, argv + argc}); });
    files.commit();
    return 0;
  } catch (const opfit::Error& error) {
    std::cerr << error.where() << ": " << error.what() << '\n';
    return 2;
  }
}
