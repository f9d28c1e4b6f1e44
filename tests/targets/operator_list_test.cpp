#include "targets/operator_list.h"

#include "support/scratch.h"
#include "targets/catalog.h"

namespace opfit {
namespace {

using doctest::Contains;

std::string imported_operators(std::string_view list) {
  std::string names;
  for (const auto& entry :
       parse_target(spec_from_operator_list(list, "a: \"chip\"", "ops.txt"), "x.yaml").ops) {
    names += entry.first + " ";
  }
  return names;
}

}  // namespace

TEST_CASE("a list is read however it is laid out or spelled") {
  CHECK(imported_operators("Conv\nRelu\nSoftplus\n") == "Conv Relu Softplus ");
  CHECK(imported_operators("# ops\r\nconv, RELU;\tSoftPlus\r\n\r\nConv") == "Conv Relu Softplus ");
  CHECK(imported_operators("// Loop\nConv // only in 2D\nRelu # (not supported before 2.0)") ==
        "Conv Relu ");
  CHECK(imported_operators("FC SpatialBN Upsample") == "BatchNormalization Gemm Resize ");
  CHECK(imported_operators("aten::leaky_relu_\naten::_convolution\naten::mean") ==
        "Conv LeakyRelu ReduceMean ");
}

TEST_CASE("a Markdown table is read with its notes and its typos") {
  const std::string_view table =
      "<!--\nKeep Abs in sync\n-->\n|Operator|Note|\n|--------|------|\n"
      "|ai.onnx:Argmax||\n|ai.onnx.ReduceSum|Only 2D.<br/>Static.|\n|com.microsoft:QLinearAdd||\n";
  CHECK(imported_operators(table) == "Add ArgMax ReduceSum ");
  CHECK(spec_from_operator_list(table, "chip", "ops.md") == Contains("# Only 2D."));
}

TEST_CASE("what a list calls unsupported is not imported, and neither is its prose") {
  CHECK(imported_operators(
            "|Op|Runs|\n|-|-|\n| [Conv](a.html) | Yes |\n| Add, Sub | Yes |\n| Loop | No |") ==
        "Add Conv Sub ");
  CHECK(imported_operators("Conv,yes\nLoop,no") == "Conv ");
  CHECK(imported_operators("These run if their size is small, and not otherwise:\nConv (2D)\nTopK "
                           "(not supported)") == "Conv ");
  CHECK(imported_operators("\"Conv\",\"Yes\"\n\"Loop\",\"No\"\nNot,no\nScaledTanh,no") == "Conv ");
  CHECK(imported_operators("Conv\n# Loop is not supported\nRelu") == "Conv Relu ");
}

TEST_CASE("in a column of answers, only a yes counts") {
  for (const std::string no : {"**No**", "No (CPU)", ":x:", "Not yet", "planned", "-", "", "CPU"}) {
    INFO(no);
    CHECK(
        imported_operators("|Op|Runs|\n|-|-|\n|Conv|✅|\n|Add|Yes, in 4D|\n|Relu|Partly|\n|Loop|" +
                           no + "|\n|ScaledTanh|No|") == "Add Conv Relu ");
  }
  CHECK(imported_operators("|Op|Supported|\n|-|-|\n|Conv|2D only|\n|Add||") == "Add Conv ");
  CHECK(imported_operators("|Op|Runs|\n|-|-|\n|Conv|Yes|\n\n|Op|Note|\n|-|-|\n|Add||") ==
        "Add Conv ");
}

TEST_CASE("a heading over what is not supported makes a list ambiguous") {
  for (const std::string heading :
       {"Unsupported operators:", "Not supported:", "Not supported", "## Unsupported",
        "// not supported",
        "These are not supported, and run on the CPU:", "Not supported, unlike Conv:"}) {
    INFO(heading);
    CHECK(error_of([&] { imported_operators("Conv\n" + heading + "\nLoop"); }) ==
          Contains("ops.txt:2: this line speaks of what is not supported"));
  }
  CHECK(error_of([] { imported_operators("|Conv|\n## Unsupported\n|Loop|"); }) ==
        Contains("ops.txt:2"));
}

TEST_CASE("names that are no operator are kept as comments") {
  CHECK(spec_from_operator_list("Conv\nScaledTanh", "chip", "ops.txt") ==
        Contains("#   ScaledTanh"));
  CHECK(error_of([] { spec_from_operator_list("hello world", "chip", "ops.txt"); }) ==
        Contains("names no operator"));
}

}  // namespace opfit
