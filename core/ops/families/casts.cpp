// Operators that keep the values, or their bits, and the shape.
#include "core/ops/cast.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

Tensor identity(const Call& call) { return call.input(0); }

Tensor cast_to(const Call& call) {
  return cast(call.input(0), dtype_from_onnx(call.required_integer("to")));
}

Tensor cast_like(const Call& call) { return cast(call.input(0), call.input(1).type()); }

Tensor bit_cast(const Call& call) {
  const Tensor& x = call.input(0);
  const DType type = dtype_from_onnx(call.required_integer("to"));
  if (!is_computable(type)) throw_not_computable(type);
  if (bit_width(type) != bit_width(x.type())) {
    fail("{} and {} differ in width", name_of(x.type()), name_of(type));
  }
  // A cast wraps integers, which keeps their bits, and leaves no bool but 0 and 1.
  if (bit_width(type) <= 8) return cast(x, type);
  Tensor y(type, x.shape());
  copy_bytes(y.mutable_bytes().data(), x.bytes().data(), x.bytes().size());
  return y;
}

Outputs dropout(const Call& call) {
  const Tensor& x = call.input(0);
  const Tensor* ratio = call.optional(1);
  const Tensor* training = call.optional(2);
  const bool drops = ratio == nullptr || real_of(*ratio, "ratio") != 0;
  if (drops && training != nullptr && real_of(*training, "training_mode") != 0) {
    fail("opfit does not run Dropout in training mode");
  }
  if (!call.wants_output(1)) return {x};
  const DType mask = call.node.opset >= 10 ? DType::kBool : x.type();
  return {x, expanded(cast(scalar(true), mask), x.shape())};
}

}  // namespace

void add_cast_operators(Table& table) {
  table.add("Identity", identity, {kMovement, kIdentity});
  table.add("MemcpyFromHost", identity, {.types = typed_as_input});
  table.add("MemcpyToHost", identity, {.types = typed_as_input});
  table.add("Cast", cast_to, {kCast});
  table.add("CastLike", cast_like, {kCast, kMindsType});
  table.add("BitCast", bit_cast, {kLogic, kMindsType});
  table.add("Dropout", dropout,
            {.family = kMovement, .properties = kIdentity, .shape = shaped_as_input});
}

}  // namespace opfit::ops
