// The five failures, each named before anyone touches a board.
#include <map>

#include "cli/command.h"

namespace opfit {
namespace {

using Ids = std::set<std::string>;

Ids finding_ids(const nlohmann::json& result) {
  Ids ids;
  for (const auto& finding : result["findings"]) ids.insert(finding["rule"].get<std::string>());
  return ids;
}

std::map<std::string, std::string> messages_by_operator(const nlohmann::json& result) {
  std::map<std::string, std::string> messages;
  for (const auto& node : result["nodes"]) {
    for (const auto& reason : node["reasons"])
      messages[node["op"]] += reason["message"].get<std::string>();
  }
  return messages;
}

}  // namespace

TEST_CASE("an SSD on a DPU is split by its L2 norm, and without a batch leads with the flag") {
  const nlohmann::json result = inspected(sample("ssd_l2norm"), kDpu, {"--dim", "batch=1"});
  CHECK(result["summary"]["target_subgraphs"] == 2);
  CHECK(result["summary"]["mac_coverage"] == 1);
  CHECK(result["causes"][0]["modules"][0]["path"] == "/l2norm");
  const std::string text = output_of({"inspect", sample("ssd_l2norm"), "-t", kDpu});
  CHECK(text.substr(0, text.find('\n')) == doctest::Contains("--dim batch=1"));
}

TEST_CASE("an int8 SSD cannot be exported by Aidge, and none of its compute counts as covered") {
  const nlohmann::json result = inspected(sample("ssd_int8_nms"), "rpi5-aidge");
  CHECK(result["summary"]["mac_coverage"] == 0);
  CHECK(result["findings"][0]["severity"] == "error");
  CHECK_FALSE(finding_ids(result).contains("quant.float-island"));
  const auto messages = messages_by_operator(result);
  for (const char* op : {"QLinearConv", "QLinearAdd", "NonMaxSuppression"})
    CHECK(messages.contains(op));
}

TEST_CASE("ArcFace's QuantizeLinear is refused for the Round that it expands to") {
  const nlohmann::json result = inspected(sample("arcface_int8"), "rpi4-aidge-0.4");
  CHECK(messages_by_operator(result)["QuantizeLinear"] == doctest::Contains("Round"));
  CHECK(finding_ids(result).contains("quant.float-island"));
}

TEST_CASE("a newer Aidge has that Round, and still refuses the rest of ArcFace") {
  const nlohmann::json result = inspected(sample("arcface_int8"), "rpi4-aidge");
  CHECK(result["nodes"][0]["placement"] == "target");
  const auto messages = messages_by_operator(result);
  for (const char* op : {"QLinearConv", "PRelu", "QLinearMatMul"}) CHECK(messages.contains(op));
}

TEST_CASE("YOLOR's writes in place are named on Inferentia") {
  CHECK(finding_ids(inspected(sample("yolor_inplace"), "inferentia1")).contains("write.in-place"));
}

TEST_CASE("the FPN's missing DequantizeLinear and collapsed scale are named on any target") {
  for (const char* target : {kDpu, "rpi5"}) {
    const Ids ids = finding_ids(inspected(sample("fpn_missing_dequantize"), target));
    CHECK(ids.contains("quant.missing-dequantize"));
    CHECK(ids.contains("quant.collapsed-scale"));
  }
}

TEST_CASE("each valid sample's pieces give the same bytes as the whole, on every kind of target") {
  for (const std::string name : {"ssd_l2norm", "ssd_int8_nms", "arcface_int8", "yolor_inplace"}) {
    const auto sized = [&](std::vector<std::string> command) {
      if (name == "ssd_l2norm") command.insert(command.end(), {"--dim", "batch=1"});
      return command;
    };
    const Scratch scratch;
    output_of(sized({"run", sample(name), "-o", scratch.path("whole")}));
    // With launches this cheap, the fastest placement keeps some of a miniature on the target.
    const std::string eager = scratch.write(
        "eager.yaml", "schema: 1\nextends: kv260\nparams: {launch_ms: 0.005, overhead_ms: 0}");
    for (const std::string target :
         {kDpu, eager.c_str(), "inferentia1", "rpi5-xnnpack", "rpi5-aidge", "ethos-u55-128"}) {
      for (const std::string placement : {"vendor", "fastest"}) {
        INFO(name, " on ", target, ", ", placement);
        output_of(sized({"partition", sample(name), "-t", target, "--placement", placement, "-o",
                         scratch.path("plan")}));
        output_of({"run", scratch.path("plan"), "-o", scratch.path("pieces"), "--repeat", "2"});
        for (const std::string& file : scratch.list("whole"))
          CHECK((scratch.read("pieces/" + file) == scratch.read("whole/" + file)));
      }
    }
  }
}

}  // namespace opfit
