// plan.json: the pieces of a partitioned model, and the tensors that pass between them.
#pragma once

#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "core/analysis/input_sizes.h"

namespace opfit {

inline constexpr const char* kPlanFileName = "plan.json";

// Of each file as opfit wrote it, by name.
using Digests = std::multimap<std::string, std::string>;

struct PlanFile {
  struct Subgraph {
    bool on_target = false;
    std::string file;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::string data_file;  // empty unless the piece's weights are apart from it
  };

  struct Port {
    std::string name;
    Type type;
    std::vector<double> scale;  // empty unless the tensor is quantized
    std::vector<std::int64_t> zero_point;
  };

  std::string model;
  std::string target;
  InputSizes fixed;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<Subgraph> subgraphs;
  std::vector<Port> tensors;
  Digests digests;
  std::vector<std::string> shared_variables;  // TFLite's, which several pieces touch
};

void write_plan_file(std::ostream& out, const PlanFile& plan);
// Throws unless the file is a plan whose pieces all lie inside its folder.
PlanFile read_plan_file(const std::filesystem::path& path);

// What plan.json holds while one plan's files replace another's. It cannot be run.
void write_unfinished_plan(std::ostream& out, const Digests& digests);
// Of a plan, finished or not.
Digests read_written_files(const std::filesystem::path& path);

}  // namespace opfit
