#include <fmt/format.h>

#include <cstdlib>
#include <cstring>

#include "api/access.h"
#include "core/base/text.h"
#include "core/base/transformed.h"
#include "executor/fit.h"

opfit::v1::Error opfit::translated(const Error& error) {
  return v1::Error(printable(error.placed_message()), printable(trimmed(error.hint())));
}

namespace opfit::v1 {

Error::Error(const std::string& what, const std::string& hint)
    : std::runtime_error(what), hint_(std::make_shared<const std::string>(hint)) {}

Error::~Error() = default;

const char* Error::hint() const noexcept { return hint_->c_str(); }

struct Tensor::State {
  static std::shared_ptr<State> zeros(DType type, Shape shape) {
    void* bytes = std::calloc(opfit::Tensor::bytes_for(type, shape), 1);
    if (bytes == nullptr) throw std::bad_alloc();
    const std::shared_ptr<std::byte> memory(static_cast<std::byte*>(bytes), std::free);
    return std::make_shared<State>(State{{type, std::move(shape), memory}, memory});
  }

  opfit::Tensor tensor;
  // Counts who reads the elements. Empty for a run's tensor, which may be a weight or an input.
  std::weak_ptr<std::byte> own_memory;
};

std::string to_string(ElementType type) {
  return std::string(name_of(dtype_from_onnx(static_cast<std::int64_t>(type))));
}

Tensor::Tensor(ElementType type, Shape shape) {
  translating([&] {
    state_ = State::zeros(dtype_from_onnx(static_cast<std::int64_t>(type)), std::move(shape));
  });
}

Tensor::Tensor(ElementType type, Shape shape, const void* elements, std::size_t byte_size)
    : Tensor(type, std::move(shape)) {
  if (byte_size != this->byte_size()) {
    throw Error(fmt::format("{} takes {} bytes, but was given {}", type_text(state_->tensor),
                            this->byte_size(), byte_size),
                "Pass the size in bytes, of elements with no padding between their rows.");
  }
  if (byte_size > 0) std::memcpy(mutable_data(), elements, byte_size);
}

ElementType Tensor::type() const { return static_cast<ElementType>(Access::unwrap(*this).type()); }

const Shape& Tensor::shape() const { return Access::unwrap(*this).shape(); }

std::size_t Tensor::size() const { return Access::unwrap(*this).size(); }

std::size_t Tensor::byte_size() const { return Access::unwrap(*this).bytes().size(); }

const void* Tensor::data() const { return Access::unwrap(*this).bytes().data(); }

void* Tensor::mutable_data() {
  if (type() == ElementType::kUnknown) return nullptr;
  if (state_.use_count() > 1 || state_->own_memory.use_count() != 1) {
    std::shared_ptr<State> copy = State::zeros(state_->tensor.type(), shape());
    std::ranges::copy(state_->tensor.bytes(), copy->tensor.mutable_bytes().begin());
    state_ = std::move(copy);
  }
  return state_->tensor.mutable_bytes().data();
}

Tensor Tensor::sequence(const std::vector<Tensor>& items) {
  Tensor sequence;
  sequence.state_ = std::make_shared<State>(State{opfit::Tensor::sequence(Access::unwrap(items))});
  return sequence;
}

bool Tensor::is_sequence() const { return Access::unwrap(*this).is_sequence(); }

std::vector<Tensor> Tensor::items() const {
  return is_sequence() ? Access::wrap(state_->tensor.items()) : std::vector<Tensor>{};
}

void Tensor::require_type(ElementType asked) const {
  if (asked == type()) return;
  throw Error(fmt::format("the tensor holds {}, but was read as {}",
                          type_text(Access::unwrap(*this)), to_string(asked)),
              "Ask for the type that type() gives, or use data().");
}

std::vector<Tensor> Access::wrap(std::span<const opfit::Tensor> tensors) {
  std::vector<Tensor> wrapped(tensors.size());
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    wrapped[index].state_ = std::make_shared<Tensor::State>(Tensor::State{tensors[index]});
  }
  return wrapped;
}

std::vector<opfit::Tensor> Access::unwrap(const std::vector<Tensor>& tensors) {
  return transformed(tensors, [](const Tensor& tensor) { return unwrap(tensor); });
}

const opfit::Tensor& Access::unwrap(const Tensor& tensor) {
  static const opfit::Tensor kNothing;
  return tensor.state_ ? tensor.state_->tensor : kNothing;
}

}  // namespace opfit::v1
