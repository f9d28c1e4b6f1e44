// Operators that pick or place elements by indices.
#include <algorithm>
#include <numeric>

#include "core/ops/cast.h"
#include "core/ops/evaluate.h"
#include "core/ops/rearrange.h"
#include "transform/convert/from_onnx/rules.h"

namespace opfit::conversion::from_onnx {
namespace {

// TFLite has none that count from the back.
Held from_the_front(LiteAssembly& out, const Held& indices, const Shape& extents) {
  if (!out.is_constant(indices)) {
    const Held narrow = out.as(indices, {DType::kInt32});
    return out.binary(
        "FLOOR_MOD", narrow,
        extents.size() == 1 ? reshaped(out.int32s(extents), {}) : out.int32s(extents));
  }
  Shape values = out.elements(indices).to_integers();
  for (std::size_t at = 0; at < values.size(); ++at)
    values[at] = ops::checked_index(values[at], extents[at % extents.size()]);
  return reshaped(out.int32s(values), indices.shape());
}

Held gather(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.data();
  const std::int64_t axis = from.axis(0, x.rank());
  const Held indices = from_the_front(out, from.input(1), {x.shape()[axis]});
  if (from.is_constant(1) && indices.size() == 1 && x.rank() <= 5)
    return reshaped(out.sliced(x, axis, out.elements(indices).to_integers()[0], 1), from.shape());
  return out.gathered(x, axis, indices);
}

Held gather_nd(Translator& from) {
  if (from.node().integer("batch_dims", 0) != 0) refuse("GatherND with batch_dims");
  const Held x = from.data();
  const Held indices = from.input(1);
  return from.out.add(
      "GATHER_ND",
      {x, from_the_front(from.out, indices, ops::extents(x.shape(), 0, indices.shape().back()))},
      {from.shape(), x.format});
}

Tensor positions(const Shape& shape, std::int32_t first) {
  Tensor counted(DType::kInt32, shape);
  const std::span<std::int32_t> values = counted.mutable_values<std::int32_t>();
  std::iota(values.begin(), values.end(), first);
  return counted;
}

Held flat(const Held& x) { return reshaped(x, {x.size()}); }

Held gather_elements(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const std::int64_t axis = from.axis(0, x.rank());
  const Tensor all = positions(x.shape(), 0);
  const Tensor zeros(DType::kInt64, from.shape());
  const Held starts =
      out.constant(ops::result_of("GatherElements", {&all, &zeros}, {{"axis", axis}}));
  const Held steps = out.binary("MUL", from_the_front(out, from.input(1), {x.shape()[axis]}),
                                static_cast<double>(ops::volume(x.shape(), axis + 1, x.rank())));
  return out.gathered(flat(x), 0, out.binary("ADD", steps, starts));
}

// With constant indices, each element of the result comes from one known place.
Held scatter(Translator& from) {
  LiteAssembly& out = from.out;
  if (from.node().text("reduction", "none") != "none")
    refuse(from.layer().op + " with a reduction");
  const Tensor indices = from.setting(1);
  const Helds values = out.alike({from.input(0), from.input(2)}, from.wanted());
  const Tensor old = positions(values[0].shape(), 0);
  const Tensor updates = positions(values[1].shape(), static_cast<std::int32_t>(old.size()));
  const Tensor sources = ops::evaluate(from.node(), ops::Operands{&old, &indices, &updates})[0];
  return out.gathered(out.concatenated({flat(values[0]), flat(values[1])}, 0), 0,
                      out.constant(sources));
}

Held triangle(Translator& from) {
  LiteAssembly& out = from.out;
  const Held x = from.input(0);
  const Shape matrix = ops::extents(x.shape(), x.rank() - 2, x.rank());
  const Tensor truths = ops::expanded(ops::scalar(true), matrix);
  const Tensor diagonal = ops::scalar(static_cast<std::int64_t>(from.number(1, 0)));
  const Tensor mask =
      ops::result_of("Trilu", {&truths, &diagonal}, {{"upper", from.node().integer("upper", 1)}});
  return out.selected(out.constant(mask), x, out.as(out.scalar(0), x.format));
}

Held one_hot(Translator& from) {
  LiteAssembly& out = from.out;
  const Shape shape = from.shape();
  const std::int64_t axis = from.axis(-1, std::ssize(shape));
  Shape single = shape;
  single[axis] = 1;
  const Held indices = reshaped(out.as(from.input(0), {DType::kInt32}), single);
  const Shape along = ops::joined({shape[axis]}, Shape(shape.size() - axis - 1, 1));
  const auto is_among = [&](std::int64_t first) {
    return out.compared("EQUAL", indices,
                        out.constant(positions(along, static_cast<std::int32_t>(first))));
  };
  const std::vector<double> values = from.setting(2).to_doubles();
  const DType type = from.input(2).format.is_real() ? DType::kFloat32 : from.type();
  return out.selected(out.binary("LOGICAL_OR", is_among(0), is_among(-shape[axis])),
                      out.scalar(values.at(1), type), out.scalar(values.at(0), type));
}

}  // namespace

void add_indexing_rules(Rules& rules) {
  rules.insert({{"Gather", gather},
                {"GatherElements", gather_elements},
                {"GatherND", gather_nd},
                {"OneHot", one_hot},
                {"ScatterElements", scatter},
                {"ScatterND", scatter},
                {"Trilu", triangle}});
}

}  // namespace opfit::conversion::from_onnx
