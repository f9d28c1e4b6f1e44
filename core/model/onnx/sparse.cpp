#include "core/model/onnx/upgrades.h"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <unordered_set>

#include "core/base/error.h"
#include "core/model/onnx/convert.h"
#include "core/model/onnx/external_data.h"
#include "core/model/onnx/rewriting.h"

namespace opfit {
namespace {

constexpr std::size_t kMostDenseBytes = std::size_t{1} << 30U;

// Indices count either through the whole tensor, or along each of its axes.
Shape dense_positions(const Tensor& indices, std::int64_t count, const Shape& shape) {
  const bool is_flat = indices.shape() == Shape{count};
  if (!is_integer(indices.type()) ||
      (!is_flat && indices.shape() != Shape{count, std::ssize(shape)})) {
    throw damaged(fmt::format("its indices are {}, for {} values",
                              to_string(Type::of(indices.type(), indices.shape())), count));
  }
  const Shape extents = is_flat ? Shape{*element_count(shape)} : shape;
  const Shape given = indices.to_integers();
  Shape positions(count);
  auto index = given.begin();
  for (std::int64_t& position : positions) {
    for (const std::int64_t extent : extents) {
      if (*index < 0 || *index >= extent) {
        throw damaged(fmt::format("its index {} is outside {}", *index, to_string(shape)));
      }
      position = (position * extent) + *index++;
    }
  }
  return positions;
}

SharedBytes scattered(const Tensor& values, const Shape& positions, std::size_t size) {
  // Unlike a zero-filled Tensor, this takes memory only for the pages that are written.
  const std::shared_ptr<void> memory(std::calloc(size + 1, 1), std::free);
  if (!memory) throw std::bad_alloc();
  auto* to = static_cast<std::uint8_t*>(memory.get());
  const std::size_t width = values.element_bytes();
  const auto bits = static_cast<std::size_t>(bit_width(values.type()));
  for (std::size_t at = 0; at < positions.size(); ++at) {
    const std::size_t bit = positions[at] * bits;
    if (bits >= CHAR_BIT) {
      std::memcpy(to + (bit / CHAR_BIT), &values.bytes()[at * width], width);
    } else {
      const unsigned element = values.values<std::uint8_t>()[at] & ((1U << bits) - 1);
      to[bit / CHAR_BIT] |= element << (bit % CHAR_BIT);
    }
  }
  return {memory, {static_cast<const char*>(memory.get()), size}};
}

class Densifier {
 public:
  explicit Densifier(Source& source) : source_(source) {}

  void visit(onnx::GraphProto& graph) {
    if (graph.sparse_initializer().empty()) return;
    std::unordered_set<std::string> names;
    for (const onnx::SparseTensorProto& sparse : graph.sparse_initializer()) {
      fill(sparse, *graph.add_initializer());
      names.insert(sparse.values().name());
    }
    graph.clear_sparse_initializer();
    for (auto* infos :
         {graph.mutable_input(), graph.mutable_value_info(), graph.mutable_output()}) {
      for (onnx::ValueInfoProto& info : *infos) {
        if (names.contains(info.name())) declare_dense(*info.mutable_type());
      }
    }
  }

  // A function may pass a sparse tensor on to its Constant by reference.
  void visit(onnx::AttributeProto& attribute) {
    if (attribute.has_g()) visit(*attribute.mutable_g());
    if (attribute.type() != onnx::AttributeProto::SPARSE_TENSOR) return;
    attribute.set_type(onnx::AttributeProto::TENSOR);
    if (attribute.has_sparse_tensor()) fill(attribute.sparse_tensor(), *attribute.mutable_t());
    attribute.clear_sparse_tensor();
  }

  void visit(Nodes& nodes) {
    for_each_node(nodes, [&](onnx::NodeProto& node) {
      const bool is_constant = node.op_type() == "Constant" && is_default_domain(node.domain());
      for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
        if (is_constant && attribute.name() == "sparse_value") attribute.set_name("value");
        visit(attribute);
      }
    });
  }

 private:
  static void declare_dense(onnx::TypeProto& type) {
    if (!type.has_sparse_tensor_type()) return;
    const onnx::TypeProto::SparseTensor sparse = type.sparse_tensor_type();
    type.mutable_tensor_type()->set_elem_type(sparse.elem_type());
    if (sparse.has_shape()) *type.mutable_tensor_type()->mutable_shape() = sparse.shape();
  }

  std::size_t reserve(DType type, const Shape& shape) {
    const std::size_t size = packed_bytes(type, checked_count(shape));
    if (size > kMostDenseBytes - bytes_) {
      throw Error("written out, the model's sparse tensors take over 1 GiB", "",
                  "Save the model with dense weights.");
    }
    bytes_ += size;
    return size;
  }

  void fill(const onnx::SparseTensorProto& sparse, onnx::TensorProto& dense) {
    const std::string& name = sparse.values().name();
    naming(name.empty() ? "sparse tensor" : "sparse tensor '" + name + "'", [&] {
      const Tensor values = read_in_place(sparse.values(), source_).read();
      const Shape shape(sparse.dims().begin(), sparse.dims().end());
      const std::size_t size = reserve(values.type(), shape);
      const Shape positions = values.size() == 0
                                  ? Shape{}
                                  : dense_positions(read_in_place(sparse.indices(), source_).read(),
                                                    values.size(), shape);
      dense.set_name(name);
      dense.set_data_type(sparse.values().data_type());
      *dense.mutable_dims() = sparse.dims();
      hold(scattered(values, positions, size), dense, source_);
    });
  }

  Source& source_;
  std::size_t bytes_ = 0;
};

}  // namespace

void make_dense(Source& source) {
  Densifier densifier(source);
  densifier.visit(*source.model->mutable_graph());
  densifier.visit(*source.model->mutable_graph()->mutable_node());
  for (onnx::FunctionProto& function : *source.model->mutable_functions()) {
    densifier.visit(*function.mutable_node());
    for (onnx::AttributeProto& usual : *function.mutable_attribute_proto()) {
      densifier.visit(usual);
      if (usual.has_g()) densifier.visit(*usual.mutable_g()->mutable_node());
    }
  }
}

}  // namespace opfit
