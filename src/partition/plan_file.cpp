#include "partition/plan_file.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/input_file.h"
#include "partition/json.h"

namespace opfit {
namespace {

constexpr int kSchemaVersion = 1;
constexpr const char* kWriteItAgain = "Write the plan again with `opfit partition`.";

template <class T>
Json one_or_list(const std::vector<T>& values) {
  if (values.empty()) return nullptr;
  return values.size() == 1 ? Json(values[0]) : Json(values);
}

template <class T>
std::vector<T> from_one_or_list(const Json& json) {
  if (json.is_null()) return {};
  return json.is_array() ? json.get<std::vector<T>>() : std::vector<T>{json.get<T>()};
}

[[noreturn]] void refuse_word(std::string_view kind, const Json& word) {
  throw Error(fmt::format("the plan has the unknown {} {}", kind, word.dump()), "", kWriteItAgain);
}

bool read_is_on_target(const Json& placement) {
  if (placement != "target" && placement != "fallback") refuse_word("placement", placement);
  return placement == "target";
}

DType read_element_type(const Json& name) {
  if (name.is_null()) return DType::kUnknown;
  const DType type = dtype_named(name.get<std::string>());
  if (type == DType::kUnknown) refuse_word("type", name);
  return type;
}

Type read_type(const Json& tensor) {
  Type type{read_element_type(tensor.at("type"))};
  if (tensor.at("shape").is_null()) return type;
  type.dims.emplace();
  for (const Json& dim : tensor.at("shape")) {
    type.dims->push_back(dim.is_number()
                             ? Dim{dim.get<std::int64_t>()}
                             : Dim{std::nullopt, dim.is_null() ? "" : dim.get<std::string>()});
  }
  return type;
}

PlanFile read_plan(const Json& json) {
  if (json.at("schema") != kSchemaVersion) {
    throw Error(fmt::format("the plan has schema {}, and this opfit reads schema {}",
                            json.at("schema").dump(), kSchemaVersion),
                "", "Use a newer opfit.");
  }
  PlanFile plan{.model = json.value("model", ""), .target = json.value("target", "")};
  json.at("inputs").get_to(plan.inputs);
  json.at("outputs").get_to(plan.outputs);
  if (json.contains("fixed")) {
    json["fixed"].at("shapes").get_to(plan.fixed.shapes);
    json["fixed"].at("dims").get_to(plan.fixed.dims);
  }
  for (const Json& entry : json.at("subgraphs")) {
    PlanFile::Subgraph& subgraph = plan.subgraphs.emplace_back();
    subgraph.on_target = read_is_on_target(entry.at("placement"));
    entry.at("file").get_to(subgraph.file);
    if (const Json data = entry.value("data", Json()); !data.is_null())
      data.get_to(subgraph.data_file);
    entry.at("inputs").get_to(subgraph.inputs);
    entry.at("outputs").get_to(subgraph.outputs);
    if (!stays_inside(subgraph.file)) {
      throw Error(fmt::format("the piece '{}' is outside the plan's folder", subgraph.file), "",
                  kWriteItAgain);
    }
  }
  for (const Json& entry : json.value("tensors", Json::array())) {
    plan.tensors.push_back({entry.at("name").get<std::string>(), read_type(entry),
                            from_one_or_list<double>(entry.at("scale")),
                            from_one_or_list<std::int64_t>(entry.at("zero_point"))});
  }
  return plan;
}

}  // namespace

void write_plan_file(std::ostream& out, const PlanFile& plan) {
  const Json head{{"schema", kSchemaVersion},
                  {"model", plan.model},
                  {"target", plan.target},
                  {"fixed", {{"shapes", plan.fixed.shapes}, {"dims", plan.fixed.dims}}},
                  {"inputs", plan.inputs},
                  {"outputs", plan.outputs}};
  write_open_object(out, head);
  write_array_member(out, "subgraphs", plan.subgraphs.size(), [&](std::size_t id) {
    const PlanFile::Subgraph& subgraph = plan.subgraphs[id];
    return Json{{"id", id},
                {"placement", subgraph.on_target ? "target" : "fallback"},
                {"file", subgraph.file},
                {"data", subgraph.data_file.empty() ? Json() : Json(subgraph.data_file)},
                {"inputs", subgraph.inputs},
                {"outputs", subgraph.outputs}};
  });
  write_array_member(out, "tensors", plan.tensors.size(), [&](std::size_t index) {
    const PlanFile::Port& port = plan.tensors[index];
    Json tensor = tensor_json(port.name, port.type);
    tensor["scale"] = one_or_list(port.scale);
    tensor["zero_point"] = one_or_list(port.zero_point);
    return tensor;
  });
  out << "}\n";
}

PlanFile read_plan_file(const std::filesystem::path& path) {
  const MappedFile file(path);
  try {
    return read_plan(Json::parse(file.bytes()));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw Error(fmt::format("this is not a plan:{}", what.substr(what.find(']') + 1)),
                path.string(), kWriteItAgain);
  } catch (const Error& error) {
    throw error.within(path.string());
  }
}

}  // namespace opfit
