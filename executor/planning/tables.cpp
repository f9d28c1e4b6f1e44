#include "executor/planning/tables.h"

#include <algorithm>
#include <numeric>

#include "executor/planning/byte_formats.h"

namespace opfit::executor {
namespace {

// The layer's own nodes are run once on all 256 inputs, so the table cannot disagree with them.
ByteTable table_of(const Analysis& analysis, const Layer& layer) {
  Values values{{layer.inputs[0].value, ByteTable::all_bytes(layer.inputs[0].quantization->type)}};
  for (const NodeId id : layer.nodes) {
    const Node& node = analysis.graph().node(id);
    for (const ValueId read : node.reads()) {
      if (!values.contains(read)) values[read] = analysis.constants().compute(read);
    }
    run_step(operator_step(node), values);
  }
  return ByteTable::of(values.at(layer.outputs[0].value));
}

}  // namespace

Tensor ByteTable::all_bytes(DType type) {
  Tensor bytes(type, {256});
  const std::span<std::uint8_t> patterns = bytes.mutable_values<std::uint8_t>();
  std::iota(patterns.begin(), patterns.end(), 0);
  return bytes;
}

ByteTable ByteTable::of(const Tensor& results) {
  ByteTable table{.type = results.type()};
  std::ranges::copy(results.values<std::uint8_t>(), table.entries.begin());
  return table;
}

ByteTable ByteTable::between(const kernels::ByteFormat& from, const kernels::ByteFormat& to) {
  ByteTable table{.type = type_of(to)};
  for (std::int32_t stored = from.lowest; stored <= from.highest; ++stored) {
    table.entries[static_cast<std::uint8_t>(stored)] =
        kernels::quantize(kernels::dequantize(stored, from.scale, from.zero_point), to);
  }
  return table;
}

Tensor ByteTable::looked_up(const Tensor& x, Workspace& workspace) const {
  Tensor y = workspace.tensor(type, x.shape());
  workspace.machine().for_work(x.size()).share(x.size(), [&](kernels::Interval part) {
    const std::uint8_t* table = entries.data();
    const std::uint8_t* from = x.values<std::uint8_t>().data();
    std::uint8_t* to = y.mutable_values<std::uint8_t>().data();
#pragma GCC unroll 8
    for (std::int64_t index = part.first; index < part.end; ++index) to[index] = table[from[index]];
  });
  return y;
}

bool add_table(Schedule& schedule, const Layer& layer) {
  const Analysis& analysis = schedule.analysis();
  if (!layer.traits->is(ops::kUnary) && layer.traits->conversion != ops::Conversion::kQuantize)
    return false;
  const ValueId x = layer.inputs[0].value;
  const bool reads_x_once =
      layer.reads == std::vector{x} && std::ranges::count(layer.inputs, x, &Operand::value) == 1;
  if (!reads_x_once || has_a_round_trip(analysis, layer)) return false;
  if (!per_tensor_format(analysis, layer.inputs[0]) ||
      !per_tensor_format(analysis, layer.outputs[0]))
    return false;
  schedule.add_in(
      schedule.layout_of(x),
      {.node = &analysis.graph().node(layer.node),
       .reads = {x},
       .writes = {layer.outputs[0].value},
       .compute = [table = table_of(analysis, layer), workspace = schedule.workspace()](
                      ops::Inputs in) { return std::vector{table.looked_up(*in[0], *workspace)}; },
       .home = Home::kWorkspace});
  return true;
}

}  // namespace opfit::executor
