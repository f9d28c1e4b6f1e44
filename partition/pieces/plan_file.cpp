#include "partition/pieces/plan_file.h"

#include <fmt/format.h>

#include <cmath>

#include "core/base/error.h"
#include "core/base/input_file.h"
#include "core/base/json_file.h"
#include "core/base/schema_version.h"
#include "core/base/text.h"
#include "core/base/transformed.h"
#include "partition/json.h"

namespace opfit {
namespace {

namespace fs = std::filesystem;

constexpr JsonKind kPlan{.name = "a plan",
                         .hint = "Write the plan again with `opfit partition`.",
                         .most_bytes = 256 << 20};

template <class T>
Json one_or_list(const std::vector<T>& values) {
  if (values.empty()) return nullptr;
  return values.size() == 1 ? Json(values[0]) : Json(values);
}

std::vector<JsonPart> from_one_or_list(const JsonPart& part) {
  if (part.is_null()) return {};
  return part.is_list() ? part.items() : std::vector{part};
}

std::int64_t read_extent(const JsonPart& extent) {
  if (extent.integer() < 0) extent.fail("is negative");
  return extent.integer();
}

Dim read_dim(const JsonPart& dim) {
  if (dim.is_null()) return {};
  return dim.is_text() ? Dim{std::nullopt, dim.text()} : Dim{read_extent(dim)};
}

DType read_element_type(const JsonPart& name) {
  if (name.is_null()) return DType::kUnknown;
  const DType type = dtype_named(to_lower(name.text()));
  if (type == DType::kUnknown) name.fail(fmt::format("is the unknown type '{}'", name.text()));
  return type;
}

PlanFile::Port read_port(const JsonPart& tensor) {
  PlanFile::Port port{tensor.at("name").text(), Type{read_element_type(tensor.at("type"))}};
  if (const JsonPart shape = tensor.at("shape"); !shape.is_null())
    port.type.dims = transformed(shape.items(), read_dim);
  // JSON has no word for a scale that is not finite, and writes null.
  for (const JsonPart& scale : from_one_or_list(tensor.at("scale")))
    port.scale.push_back(scale.is_null() ? std::nan("") : scale.number());
  port.zero_point = transformed(from_one_or_list(tensor.at("zero_point")), &JsonPart::integer);
  return port;
}

InputSizes read_fixed_sizes(const JsonPart& fixed) {
  InputSizes sizes;
  for (const auto& [name, extents] : fixed.at("shapes").members())
    sizes.shapes[name] = transformed(extents.items(), read_extent);
  for (const auto& [name, extent] : fixed.at("dims").members())
    sizes.dims[name] = read_extent(extent);
  return sizes;
}

std::string read_file_name(const JsonPart& part, const fs::path& plan) {
  const std::string& name = part.text();
  if (name.empty() || name.find('\0') != std::string::npos) part.fail("is not a file's name");
  if (stays_inside(name) && links_stay_inside(plan, name)) return name;
  throw Error(fmt::format("'{}' leads outside the plan's folder", name), plan.string(),
              "Keep the files themselves beside plan.json, or write the plan again.");
}

PlanFile::Subgraph read_subgraph(const JsonPart& entry, const fs::path& plan) {
  const JsonPart placement = entry.at("placement");
  const std::string device = to_lower(placement.text());
  if (!is_one_of(device, {"target", "fallback"})) placement.fail("must be 'target' or 'fallback'");
  const std::optional<JsonPart> data = entry.find("data");
  return {.on_target = device == "target",
          .file = read_file_name(entry.at("file"), plan),
          .inputs = entry.at("inputs").texts(),
          .outputs = entry.at("outputs").texts(),
          .data_file = data ? read_file_name(*data, plan) : ""};
}

Digests read_digests(const JsonPart& root) {
  Digests digests;
  if (const auto written = root.find("written")) {
    for (const JsonPart& entry : written->items())
      digests.emplace(entry.at("file").text(), to_lower(entry.at("xxh64").text()));
  }
  return digests;
}

JsonPart read_plan_json(const fs::path& path) {
  JsonPart root = JsonPart::read(path, kPlan);
  root.require_schema("plan");
  return root;
}

PlanFile plan_from(const JsonPart& root, const fs::path& path) {
  PlanFile plan{.inputs = root.at("inputs").texts(), .outputs = root.at("outputs").texts()};
  if (const auto model = root.find("model")) plan.model = model->text();
  if (const auto target = root.find("target")) plan.target = target->text();
  if (const auto fixed = root.find("fixed")) plan.fixed = read_fixed_sizes(*fixed);
  for (const JsonPart& entry : root.at("subgraphs").items())
    plan.subgraphs.push_back(read_subgraph(entry, path));
  if (const auto all = root.find("tensors")) plan.tensors = transformed(all->items(), read_port);
  plan.digests = read_digests(root);
  return plan;
}

void end_with_digests(std::ostream& out, const Digests& digests) {
  write_array_member(out, "written", digests, [](const auto& digest) {
    return Json{{"file", digest.first}, {"xxh64", digest.second}};
  });
  out << "}\n";
}

}  // namespace

void write_plan_file(std::ostream& out, const PlanFile& plan) {
  Json head{{"schema", kStoredSchema},
            {"model", plan.model},
            {"target", plan.target},
            {"fixed", {{"shapes", plan.fixed.shapes}, {"dims", plan.fixed.dims}}},
            {"inputs", plan.inputs},
            {"outputs", plan.outputs}};
  if (!plan.shared_variables.empty()) head["shared_variables"] = plan.shared_variables;
  write_open_object(out, head);
  write_array_member(out, "subgraphs", plan.subgraphs, [&](const PlanFile::Subgraph& subgraph) {
    return Json{{"id", &subgraph - plan.subgraphs.data()},
                {"placement", subgraph.on_target ? "target" : "fallback"},
                {"file", subgraph.file},
                {"data", subgraph.data_file.empty() ? Json() : Json(subgraph.data_file)},
                {"inputs", subgraph.inputs},
                {"outputs", subgraph.outputs}};
  });
  write_array_member(out, "tensors", plan.tensors, [](const PlanFile::Port& port) {
    Json tensor = tensor_json(port.name, port.type);
    tensor["scale"] = one_or_list(port.scale);
    tensor["zero_point"] = one_or_list(port.zero_point);
    return tensor;
  });
  end_with_digests(out, plan.digests);
}

PlanFile read_plan_file(const fs::path& path) {
  const JsonPart root = read_plan_json(path);
  if (root.find("unfinished")) {
    throw Error("`opfit partition` did not finish writing this plan", path.string(), kPlan.hint);
  }
  return plan_from(root, path);
}

void write_unfinished_plan(std::ostream& out, const Digests& digests) {
  write_open_object(out, Json{{"schema", kStoredSchema}, {"unfinished", true}});
  end_with_digests(out, digests);
}

Digests read_written_files(const fs::path& path) {
  const JsonPart root = read_plan_json(path);
  return root.find("unfinished") ? read_digests(root) : plan_from(root, path).digests;
}

}  // namespace opfit
