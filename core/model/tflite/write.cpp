#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "core/base/error.h"
#include "core/base/transformed.h"
#include "core/model/formats.h"
#include "core/model/tflite/heading.h"
#include "core/model/tflite/operators.h"
#include "core/model/tflite/options.h"
#include "core/model/tflite/schema.h"
#include "core/model/tflite/sparsity.h"

namespace opfit::tflite {
namespace {

using flatbuffers::Offset;
using Indices = std::vector<std::int32_t>;

// Kernels load weights as vectors, where they lie.
constexpr std::size_t kBufferAlignment = 16;

std::size_t aligned(std::size_t size) {
  return (size + kBufferAlignment - 1) / kBufferAlignment * kBufferAlignment;
}

// The model's own graph, then all that it or its heading leads to, as their file had them.
std::vector<const Graph*> subgraphs_of(const Graph& model) {
  std::vector<const Graph*> graphs{&model};
  std::map<const Graph*, bool> seen;
  const auto add = [&](const Graph* graph) {
    if (!std::exchange(seen[graph], true)) graphs.push_back(graph);
  };
  for (const auto& other : model.heading().others) add(other.get());
  for (const SignatureDef& signature : model.heading().signatures) {
    if (signature.graph != nullptr) add(signature.graph.get());
  }
  for (std::size_t next = 0; next != graphs.size();) {
    for (const Node& node : graphs[next++]->nodes()) std::ranges::for_each(node.bodies(), add);
  }
  std::stable_sort(graphs.begin() + 1, graphs.end(), [](const Graph* one, const Graph* other) {
    return one->heading().index < other->heading().index;
  });
  return graphs;
}

class FileWriter {
 public:
  FileWriter(const Graph& model, std::size_t most_inside)
      : heading_(model.heading()), graphs_(subgraphs_of(model)), most_inside_(most_inside) {
    for (const Graph* graph : graphs_) graph_indices_.emplace(graph, graph_indices_.size());
  }

  void write(std::ostream& out) {
    // The first pass finds the buffers, which must go in first to end up last. Where they follow
    // the FlatBuffer, the second finds its size, on which their offsets depend.
    build();
    std::size_t total = 0;
    for (const std::string_view buffer : buffers_) total += aligned(buffer.size());
    is_large_ = total + out_.GetSize() > most_inside_;
    const std::size_t room = out_.GetSize() + (is_large_ ? 0 : total) + (64 * buffers_.size());
    out_ = flatbuffers::FlatBufferBuilder(std::min<std::size_t>(room, most_inside_ + 1024));
    build();
    if (is_large_) {
      first_outside_ = aligned(out_.GetSize());
      build();
    }
    std::size_t size = out_.GetSize();
    out.write(reinterpret_cast<const char*>(out_.GetBufferPointer()), size);
    for (std::size_t at = 0; is_large_ && at < buffers_.size(); ++at) {
      out << std::string(aligned(size) - size, '\0') << buffers_[at];
      size = aligned(size) + buffers_[at].size();
    }
    out << heading_.associated_files.placed_after(size);
  }

 private:
  void build() {
    out_.Clear();
    const auto buffers = write_buffers();
    plan_ = {0, static_cast<std::int32_t>(graphs_.size()), 0};
    std::vector<Offset<fb::SubGraph>> graphs;
    graphs.reserve(graphs_.size());
    for (const Graph* graph : graphs_) graphs.push_back(write_graph(*graph));
    const auto metadata = write_metadata();
    const Indices unnamed = transformed(heading_.unnamed_metadata,
                                        [&](std::string_view bytes) { return buffer_of(bytes); });
    const auto signatures = write_signatures();
    const auto codes = write_codes();
    fb::FinishModelBuffer(
        out_, fb::CreateModelDirect(out_, 3, &codes, &graphs, heading_.description.c_str(),
                                    &buffers, unless_empty(unnamed), unless_empty(metadata),
                                    unless_empty(signatures)));
  }

  template <class T>
  static const std::vector<T>* unless_empty(const std::vector<T>& list) {
    return list.empty() ? nullptr : &list;
  }

  // The first is empty, for every tensor that has no elements in the file.
  std::int32_t buffer_of(std::string_view bytes) {
    if (bytes.empty()) return 0;
    const auto [known, is_new] =
        buffer_indices_.emplace(std::pair{bytes.data(), bytes.size()}, buffers_.size());
    if (is_new) buffers_.push_back(bytes);
    return known->second;
  }

  // For bytes that each pass makes anew.
  template <class T>
  std::int32_t buffer_with(const std::vector<T>& numbers) {
    std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T));
    return buffer_of(*made_.insert(std::move(bytes)).first);
  }

  Offset<flatbuffers::Vector<std::uint8_t>> write_bytes(std::string_view bytes) {
    out_.ForceVectorAlignment(bytes.size(), 1, kBufferAlignment);
    return out_.CreateVector(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
  }

  std::vector<Offset<fb::Buffer>> write_buffers() {
    std::vector<Offset<fb::Buffer>> written;
    std::size_t offset = first_outside_;
    for (const std::string_view bytes : buffers_) {
      written.push_back(bytes.empty() ? fb::CreateBuffer(out_)
                        : is_large_   ? fb::CreateBuffer(out_, 0, offset, bytes.size())
                                      : fb::CreateBuffer(out_, write_bytes(bytes)));
      offset += aligned(bytes.size());
    }
    return written;
  }

  Offset<fb::SparsityParameters> write_sparsity(const Sparsity& sparsity) {
    constexpr auto kKind = fb::SparseIndexVector::Int32Vector;
    const auto levels = transformed(sparsity.levels, [&](const Sparsity::Level& level) {
      if (level.is_dense)
        return fb::CreateDimensionMetadata(out_, fb::DimensionType::DENSE, level.dense_size);
      const auto segments = fb::CreateInt32VectorDirect(out_, &level.segments).Union();
      const auto indices = fb::CreateInt32VectorDirect(out_, &level.indices).Union();
      return fb::CreateDimensionMetadata(out_, fb::DimensionType::SPARSE_CSR, level.dense_size,
                                         kKind, segments, kKind, indices);
    });
    return fb::CreateSparsityParametersDirect(out_, &sparsity.traversal_order,
                                              unless_empty(sparsity.block_map), &levels);
  }

  // Runtimes take the scales of blocks as float16.
  Offset<fb::QuantizationParameters> write_blocks(const Value& value) {
    const Quantization& numbers = *value.quantization;
    const auto add = [&](const char* role, DType type, std::int32_t buffer) {
      const Type stated = Type::of(type, graph_->value(value.scale).stored->shape);
      return write_tensor({.name = value.name + role, .declared = stated}, buffer);
    };
    std::vector<Float16> halves(numbers.scales.begin(), numbers.scales.end());
    const std::int32_t scales =
        std::ranges::equal(halves, numbers.scales, {}, [](Float16 half) -> float { return half; })
            ? add("/scales", DType::kFloat16, buffer_with(halves))
            : add("/scales", DType::kFloat32, buffer_with(numbers.scales));
    const std::int32_t zeros =
        value.zero_point == kAbsent
            ? -1
            : add("/zero_points", DType::kInt32,
                  buffer_with(Indices(numbers.zero_points.begin(), numbers.zero_points.end())));
    const auto blocks = fb::CreateBlockwiseQuantization(out_, scales, zeros, numbers.block_size);
    return fb::CreateQuantizationParameters(
        out_, 0, 0, 0, 0, fb::QuantizationDetails::BlockwiseQuantization, blocks.Union());
  }

  Offset<fb::QuantizationParameters> write_quantization(const Value& value) {
    const Quantization* numbers = value.quantization.get();
    if (numbers == nullptr) return 0;
    if (numbers->block_size != 0 && value.scale != kAbsent) return write_blocks(value);
    return fb::CreateQuantizationParametersDirect(out_, nullptr, nullptr, &numbers->scales,
                                                  &numbers->zero_points,
                                                  fb::QuantizationDetails::NONE, 0, numbers->axis);
  }

  std::int32_t write_tensor(const Value& value, std::int32_t buffer) {
    Indices shape;
    Indices signature;
    for (const Dim& dim : value.declared.dims.value_or(Dims())) {
      if (dim.size > INT32_MAX) {
        throw Error(fmt::format("it is {}, and TFLite counts an axis in 32 bits",
                                to_string(value.declared)),
                    fmt::format("tensor '{}'", value.name), "Give the model smaller inputs.");
      }
      const bool is_open = !dim.size || ((value.open_axes >> shape.size()) & 1U) != 0;
      shape.push_back(dim.size.value_or(1));
      signature.push_back(is_open ? -1 : shape.back());
    }
    const auto quantization = write_quantization(value);
    const bool is_sparse = value.stored && value.stored->sparsity != nullptr;
    const auto sparsity = is_sparse ? write_sparsity(*value.stored->sparsity) : 0;
    const auto name = out_.CreateString(value.name);
    const auto extents = out_.CreateVector(shape);
    const auto open_extents = signature != shape ? out_.CreateVector(signature) : 0;
    tensors_.push_back(fb::CreateTensor(out_, extents, *type_code(value.declared), buffer, name,
                                        quantization, value.storage == Storage::kVariable, sparsity,
                                        open_extents, value.declared.dims.has_value()));
    const auto& offsets = graph_->heading().arena_offsets;
    const auto offset = offsets.find(value.name);
    plan_.push_back(offset == offsets.end() ? -1 : offset->second);
    return tensors_.size() - 1;
  }

  Indices tensors_of(std::span<const ValueId> ids) {
    std::map<std::string_view, std::int32_t>& indices = tensor_indices_[graph_];
    return transformed(ids, [&](ValueId id) -> std::int32_t {
      if (id == kAbsent) return -1;
      const Value& value = graph_->value(id);
      const auto [known, is_new] = indices.emplace(value.name, 0);
      if (is_new)
        known->second = write_tensor(value, value.stored ? buffer_of(value.stored->mapped) : 0);
      return known->second;
    });
  }

  Attributes with_subgraph_indices(const Attributes& attributes) const {
    Attributes options;
    std::map<std::string, std::vector<std::int64_t>> lists;
    for (const auto& [name, value] : attributes) {
      const auto* body = std::get_if<std::shared_ptr<const Graph>>(&value);
      if (body == nullptr) {
        options.emplace_back(name, value);
      } else if (names_subgraphs(name)) {
        options.emplace_back(name, graph_indices_.at(body->get()));
      } else {
        lists[name.substr(0, name.find('.'))].push_back(graph_indices_.at(body->get()));
      }
    }
    options.insert(options.end(), lists.begin(), lists.end());
    return options;
  }

  Offset<fb::Operator> write_node(const Node& node) {
    const bool is_custom = node.domain == kCustom;
    const Code code{is_custom, node.op, node.opset};
    const std::uint32_t code_index = codes_.emplace(code, codes_.size()).first->second;
    const auto inputs = out_.CreateVector(tensors_of(node.inputs));
    const auto outputs = out_.CreateVector(tensors_of(node.outputs));
    Indices inner;
    for (const StatedTensor& tensor : node.stated->intermediates) {
      const Value value{.name = fmt::format("{}/intermediate_{}", node.name, inner.size()),
                        .declared = tensor.type,
                        .quantization = tensor.quantization};
      inner.push_back(tensor.type.is_known() ? write_tensor(value, 0) : -1);
    }
    const auto intermediates = inner.empty() ? 0 : out_.CreateVector(inner);
    const WrittenOptions options =
        is_custom ? WrittenOptions()
                  : write_options(out_, node.op, with_subgraph_indices(node.attributes));
    const auto* bytes = node.find<StoredTensor>(kCustomOptions);
    const auto custom = bytes != nullptr ? write_bytes(bytes->mapped) : 0;
    return fb::CreateOperator(out_, code_index, inputs, outputs, options.kind, options.table,
                              custom, fb::CustomOptionsFormat::FLEXBUFFERS, 0, intermediates, 0, 0,
                              options.second_kind, options.second_table);
  }

  Offset<fb::SubGraph> write_graph(const Graph& graph) {
    graph_ = &graph;
    tensors_.clear();
    tensor_indices_[graph_].clear();
    const Indices inputs = tensors_of(graph.inputs());
    const auto nodes = transformed(graph.nodes(), [&](const Node& node) {
      return naming(node, [&] { return write_node(node); });
    });
    const Indices outputs = tensors_of(graph.outputs());
    return fb::CreateSubGraphDirect(out_, &tensors_, &inputs, &outputs, &nodes,
                                    graph.heading().name.c_str());
  }

  std::vector<Offset<fb::OperatorCode>> write_codes() {
    constexpr auto kLastShortCode = fb::BuiltinOperator::PLACEHOLDER_FOR_GREATER_OP_CODES;
    std::vector<Offset<fb::OperatorCode>> written(codes_.size());
    for (const auto& [code, index] : codes_) {
      const auto& [is_custom, op, version] = code;
      const auto number =
          is_custom ? fb::BuiltinOperator::CUSTOM : fb::BuiltinOperator{operator_code(op).value()};
      written[index] =
          fb::CreateOperatorCode(out_, static_cast<std::int8_t>(std::min(number, kLastShortCode)),
                                 is_custom ? out_.CreateString(op) : 0, version, number);
    }
    return written;
  }

  std::vector<Offset<fb::Metadata>> write_metadata() {
    std::vector<Offset<fb::Metadata>> written;
    const auto add = [&](std::string_view name, std::int32_t buffer) {
      written.push_back(fb::CreateMetadata(out_, out_.CreateString(name), buffer));
    };
    for (const auto& [name, bytes] : heading_.metadata) add(name, buffer_of(bytes));
    plan_[2] = plan_.size() - 3;
    if (!heading_.arena_offsets.empty()) add(kMemoryPlan, buffer_with(plan_));
    return written;
  }

  std::vector<Offset<fb::SignatureDef>> write_signatures() {
    return transformed(heading_.signatures, [&](const SignatureDef& signature) {
      const Graph* graph = signature.graph != nullptr ? signature.graph.get() : graphs_[0];
      const auto maps = [&](const std::vector<SignatureDef::End>& ends) {
        std::vector<Offset<fb::TensorMap>> written;
        for (const auto& [alias, tensor] : ends) {
          const auto index = tensor_indices_[graph].find(tensor);
          if (index != tensor_indices_[graph].end())
            written.push_back(fb::CreateTensorMap(out_, out_.CreateString(alias), index->second));
        }
        return out_.CreateVector(written);
      };
      const auto inputs = maps(signature.inputs);
      const auto outputs = maps(signature.outputs);
      return fb::CreateSignatureDef(out_, inputs, outputs, out_.CreateString(signature.key),
                                    graph_indices_.at(graph));
    });
  }

  using Code = std::tuple<bool, std::string_view, int>;  // whether custom, name and version

  const Heading& heading_;
  std::vector<const Graph*> graphs_;
  std::map<const Graph*, std::int64_t> graph_indices_;
  std::size_t most_inside_;
  bool is_large_ = false;
  std::size_t first_outside_ = kBufferAlignment;

  flatbuffers::FlatBufferBuilder out_;
  std::vector<std::string_view> buffers_{std::string_view()};
  std::map<std::pair<const char*, std::size_t>, std::int32_t> buffer_indices_;
  std::set<std::string> made_;
  std::map<Code, std::uint32_t> codes_;
  std::map<const Graph*, std::map<std::string_view, std::int32_t>> tensor_indices_;
  Indices plan_;

  const Graph* graph_ = nullptr;
  std::vector<Offset<fb::Tensor>> tensors_;
};

}  // namespace

void write(std::ostream& out, const Graph& graph, std::size_t most_inside) {
  FileWriter(graph, most_inside).write(out);
}

}  // namespace opfit::tflite
