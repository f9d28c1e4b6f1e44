#include "core/model/tflite/read_tensor.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/model/elements.h"
#include "core/model/tflite/sparsity.h"

namespace opfit::tflite {
namespace {

Error too_new(const std::string& what) {
  return Error(what + ", which this build does not know", "",
               "Unless the file is damaged, use a newer opfit or an older converter.");
}

std::vector<std::int32_t> sparse_indices(CopyBudget& budget, fb::SparseIndexVector kind,
                                         const void* list) {
  if (list == nullptr) return {};
  switch (kind) {
    case fb::SparseIndexVector::Int32Vector:
      return budget.list<std::int32_t>(static_cast<const fb::Int32Vector*>(list)->values());
    case fb::SparseIndexVector::Uint16Vector:
      return budget.list<std::int32_t>(static_cast<const fb::Uint16Vector*>(list)->values());
    case fb::SparseIndexVector::Uint8Vector:
      return budget.list<std::int32_t>(static_cast<const fb::Uint8Vector*>(list)->values());
    default:
      return {};
  }
}

std::shared_ptr<const Sparsity> read_sparsity(CopyBudget& budget,
                                              const fb::SparsityParameters& stored) {
  Sparsity sparsity{budget.list<std::int32_t>(stored.traversal_order()),
                    budget.list<std::int32_t>(stored.block_map())};
  for (std::size_t at = 0; at < length(stored.dim_metadata()); ++at) {
    const fb::DimensionMetadata& level = *stored.dim_metadata()->Get(at);
    sparsity.levels.push_back(
        {level.format() == fb::DimensionType::DENSE, level.dense_size(),
         sparse_indices(budget, level.array_segments_type(), level.array_segments()),
         sparse_indices(budget, level.array_indices_type(), level.array_indices())});
  }
  return std::make_shared<const Sparsity>(std::move(sparsity));
}

// Empty if the file holds no elements for it.
std::optional<StoredTensor> read_elements(OpenFile& file, const fb::Tensor& tensor, DType type,
                                          const Shape& shape) {
  std::int64_t count = checked_count(shape);
  StoredTensor stored{type, shape, nullptr, file.buffer(tensor.buffer()), file.whole.owner};
  if (type == DType::kUnknown || tensor.is_variable()) return std::nullopt;
  if (tensor.sparsity() != nullptr) {
    if (bit_width(type) < 8) throw too_new(fmt::format("it is sparse and {}", name_of(type)));
    stored.sparsity = read_sparsity(file.budget, *tensor.sparsity());
    count = held_elements(*stored.sparsity, shape);
  }
  if (stored.mapped.empty() && count > 0) return std::nullopt;
  if (type == DType::kString) return stored;
  const std::size_t needed = packed_bytes(type, count);
  if (stored.mapped.size() < needed) {
    throw damaged(fmt::format("it holds {} bytes, but {} {} needs {}", stored.mapped.size(),
                              name_of(type), to_string(shape), needed));
  }
  stored.mapped = stored.mapped.substr(0, needed);
  return stored;
}

// The scales and zero points of blocks are tensors.
std::vector<double> block_numbers(OpenFile& file, const fb::SubGraph& graph, std::int64_t index) {
  const fb::Tensor& tensor = entry(graph.tensors(), index, "tensor");
  const DType type = type_of(tensor.type()).value_or(Type{}).element;
  const auto stored =
      read_elements(file, tensor, type, file.budget.list<std::int64_t>(tensor.shape()));
  if (!stored || stored->sparsity != nullptr || !is_computable(type))
    throw damaged("the scales or zero points of its blocks are not stored numbers");
  file.budget.spend(stored->mapped.size());
  return stored->read().to_doubles();
}

Quantization read_blocks(OpenFile& file, const fb::SubGraph& graph,
                         const fb::BlockwiseQuantization& blocks, std::int64_t rank) {
  if (blocks.block_size() < 1) throw too_new("its blocks have no one size");
  const std::vector<double> scales = block_numbers(file, graph, blocks.scales());
  Quantization numbers{{scales.begin(), scales.end()}, {}, rank - 1, blocks.block_size()};
  if (blocks.zero_points() < 0) return numbers;
  const std::vector<double> zeros = block_numbers(file, graph, blocks.zero_points());
  numbers.zero_points = Tensor::of({std::ssize(zeros)}, zeros).to_integers();
  return numbers;
}

QuantizationPtr read_quantization(OpenFile& file, const fb::SubGraph& graph,
                                  const fb::QuantizationParameters* stored, std::int64_t rank) {
  if (stored == nullptr) return nullptr;
  Quantization numbers;
  if (const auto* blocks = stored->details_as_BlockwiseQuantization()) {
    numbers = read_blocks(file, graph, *blocks, rank);
  } else if (stored->details_type() != fb::QuantizationDetails::NONE) {
    throw too_new(
        fmt::format("its quantization is of kind {}", static_cast<int>(stored->details_type())));
  } else {
    numbers = {file.budget.list<float>(stored->scale()),
               file.budget.list<std::int64_t>(stored->zero_point())};
    // Older converters gave a bias the axis of its weights.
    if (numbers.scales.size() > 1 && rank > 1) numbers.axis = stored->quantized_dimension();
  }
  // To a runtime, a scale of 0 means plain numbers.
  if (numbers.scales.empty() || numbers.scales == std::vector{0.0F}) return nullptr;
  if (numbers.zero_points.size() <= 1) {
    const std::int64_t zero = numbers.zero_points.empty() ? 0 : numbers.zero_points[0];
    numbers.zero_points.assign(numbers.scales.size(), zero);
  }
  return std::make_shared<const Quantization>(std::move(numbers));
}

void read_into(Value& value, OpenFile& file, const fb::SubGraph& graph, const fb::Tensor& tensor) {
  const std::optional<Type> type = type_of(tensor.type());
  if (!type) throw too_new(fmt::format("its type is {}", static_cast<int>(tensor.type())));
  Shape shape = file.budget.list<std::int64_t>(tensor.shape());
  Shape signature = file.budget.list<std::int64_t>(tensor.shape_signature());
  checked_count(Shape(shape.size(), 1));
  if (signature.size() != shape.size()) signature = shape;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (signature[axis] == -1) value.open_axes |= std::uint64_t{1} << axis;
    if (signature[axis] == -1 && shape[axis] == -1) shape[axis] = 1;
  }
  value.declared = type->container.empty() ? Type::of(type->element, shape) : *type;
  value.stored = read_elements(file, tensor, type->element, shape);
  value.quantization = read_quantization(file, graph, tensor.quantization(), std::ssize(shape));
  if (tensor.is_variable()) value.storage = Storage::kVariable;
}

}  // namespace

void throw_past_the_end(std::string_view noun, std::int64_t index, std::size_t count) {
  throw damaged(fmt::format("it refers to {} {}, but there {} {}", noun, index,
                            count == 1 ? "is" : "are", counted(count, noun)));
}

std::string_view OpenFile::bytes(const flatbuffers::Vector<std::uint8_t>* inside,
                                 std::uint64_t offset, std::uint64_t size) const {
  // An offset of 1 is the converter's placeholder.
  if (length(inside) > 0 || offset <= 1)
    return inside == nullptr
               ? ""
               : std::string_view(reinterpret_cast<const char*>(inside->data()), inside->size());
  if (offset > whole.bytes.size() || size > whole.bytes.size() - offset)
    throw damaged("its data lies past the end of the file, which is probably truncated");
  return whole.bytes.substr(offset, size);
}

std::string_view OpenFile::buffer(std::int64_t index) const {
  if (index == 0 && length(model.buffers()) == 0) return {};
  const fb::Buffer& stored = entry(model.buffers(), index, "buffer");
  return bytes(stored.data(), stored.offset(), stored.size());
}

Value read_tensor(OpenFile& file, const fb::SubGraph& graph, std::int64_t index) {
  const fb::Tensor& tensor = entry(graph.tensors(), index, "tensor");
  Value value{.name = file.budget.text(tensor.name())};
  try {
    read_into(value, file, graph, tensor);
  } catch (const Error& error) {
    throw error.within(value.name.empty() ? fmt::format("tensor {}", index)
                                          : fmt::format("tensor '{}'", value.name));
  }
  return value;
}

}  // namespace opfit::tflite
