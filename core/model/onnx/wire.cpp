#include "core/model/onnx/wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <onnx/onnx_pb.h>

#include <array>
#include <cstdint>

#include "core/model/limits.h"
#include "core/model/onnx/external_data.h"

namespace opfit {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

constexpr int kMessagesToABody = 3;  // a node, its attribute, and that one's graph
constexpr std::size_t kLengthBytes = 5;

// A field's tag is its number, and below that one of these.
constexpr unsigned kWireTypeBits = 3;
enum class WireType : std::uint8_t { kVarint, kFixed64, kBytes, kGroupStart, kGroupEnd, kFixed32 };

struct WireField {
  int number;
  std::string_view whole;
  std::string_view tag;
  std::string_view bytes;  // empty unless it is a string, a message or a packed array
};

// Takes the first field off `message`. One within a group gets the number 0, which ONNX never uses.
// Whether the groups' ends match is left to the parser.
std::optional<WireField> take_field(std::string_view& message, int& open_groups) {
  CodedInputStream in(reinterpret_cast<const std::uint8_t*>(message.data()),
                      static_cast<int>(message.size()));
  const std::uint32_t tag = in.ReadTag();
  const std::size_t tag_size = in.CurrentPosition();
  const int number = static_cast<int>(tag >> kWireTypeBits);
  std::uint64_t value = 0;
  int length = 0;
  const auto skip_value = [&] {
    switch (static_cast<WireType>(tag % (1U << kWireTypeBits))) {
      case WireType::kVarint:
        return in.ReadVarint64(&value);
      case WireType::kFixed64:
        return in.Skip(sizeof(std::uint64_t));
      case WireType::kBytes:
        return in.ReadVarintSizeAsInt(&length) && in.Skip(length);
      case WireType::kGroupStart:
        return ++open_groups > 0;
      case WireType::kGroupEnd:
        return --open_groups >= 0;
      case WireType::kFixed32:
        return in.Skip(sizeof(std::uint32_t));
    }
    return false;
  };
  if (number == 0 || !skip_value()) return std::nullopt;
  const std::string_view whole = message.substr(0, in.CurrentPosition());
  message.remove_prefix(whole.size());
  return WireField{open_groups == 0 ? number : 0, whole, whole.substr(0, tag_size),
                   whole.substr(whole.size() - length)};
}

enum class Message : std::uint8_t { kOther, kModel, kGraph, kNode, kAttribute, kTensor };

// The fields on the way from a model to a tensor.
Message child_of(Message parent, int field) {
  using enum Message;
  if (parent == kModel && field == onnx::ModelProto::kGraphFieldNumber) return kGraph;
  if (parent == kGraph && field == onnx::GraphProto::kNodeFieldNumber) return kNode;
  if (parent == kGraph && field == onnx::GraphProto::kInitializerFieldNumber) return kTensor;
  if (parent == kNode && field == onnx::NodeProto::kAttributeFieldNumber) return kAttribute;
  if (parent == kAttribute && field == onnx::AttributeProto::kTFieldNumber) return kTensor;
  if (parent == kAttribute && field == onnx::AttributeProto::kGFieldNumber) return kGraph;
  return kOther;
}

// Packed floats are the same bytes as raw data.
bool holds_elements(int field) {
  return field == onnx::TensorProto::kRawDataFieldNumber ||
         field == onnx::TensorProto::kFloatDataFieldNumber;
}

class Slimmer {
 public:
  explicit Slimmer(std::string_view file) : file_(file) {}

  bool copy(std::string_view message, Message kind, int depth) {
    std::string_view elements;
    int open_groups = 0;
    while (!message.empty()) {
      const std::optional<WireField> field = take_field(message, open_groups);
      if (!field) return false;
      const Message child = child_of(kind, field->number);
      // Parsed, a node takes a hundred times the bytes that it may have here.
      if (child == Message::kNode) require_node_count(++nodes_);
      const bool is_large = field->whole.size() > kLargestInlineBytes && !field->bytes.empty();
      if (is_large && kind == Message::kTensor && holds_elements(field->number) &&
          elements.empty()) {
        elements = field->bytes;
      } else if (is_large && child != Message::kOther) {
        out_ += field->tag;
        if (!copy_with_length(field->bytes, child, depth + 1)) return false;
      } else {
        out_ += field->whole;
      }
    }
    if (!elements.empty()) refer_to(elements);
    return open_groups == 0;
  }

  std::string take() { return std::move(out_); }

 private:
  // The length is only known afterwards, so it is written as a varint of fixed width.
  bool copy_with_length(std::string_view message, Message kind, int depth) {
    const std::size_t at = out_.size();
    out_.append(kLengthBytes, '\0');
    if (kind == Message::kGraph) require_body_depth(depth / kMessagesToABody);
    if (!copy(message, kind, depth)) return false;
    std::size_t length = out_.size() - at - kLengthBytes;
    for (std::size_t index = 0; index < kLengthBytes; ++index, length >>= 7U) {
      out_[at + index] =
          static_cast<char>((length & 0x7fU) | (index + 1 < kLengthBytes ? 0x80 : 0));
    }
    return true;
  }

  void refer_to(std::string_view elements) {
    onnx::TensorProto reference;
    refer_to_file(reference, "", elements.data() - file_.data(), elements.size());
    out_ += reference.SerializeAsString();
  }

  std::string_view file_;
  std::string out_;
  std::size_t nodes_ = 0;
};

}  // namespace

std::optional<std::string> without_weights(std::string_view model) {
  Slimmer slimmer(model);
  if (!slimmer.copy(model, Message::kModel, 0)) return std::nullopt;
  return slimmer.take();
}

std::string field_header(int number, std::size_t length) {
  std::array<std::uint8_t, 16> bytes{};
  const unsigned tag = (number << kWireTypeBits) | static_cast<unsigned>(WireType::kBytes);
  std::uint8_t* end = CodedOutputStream::WriteTagToArray(tag, bytes.data());
  return {bytes.data(), CodedOutputStream::WriteVarint64ToArray(length, end)};
}

}  // namespace opfit
