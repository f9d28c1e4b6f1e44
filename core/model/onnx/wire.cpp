#include "core/model/onnx/wire.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/wire_format_lite.h>
#include <onnx/onnx_pb.h>

#include <cstdint>

#include "core/model/limits.h"
#include "core/model/onnx/external_data.h"

namespace opfit {
namespace {

using google::protobuf::internal::WireFormatLite;

constexpr int kMessagesToABody = 3;  // a node, its attribute, and that one's graph
constexpr std::size_t kLengthBytes = 5;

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
    google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(message.data()),
                                              static_cast<int>(message.size()));
    std::string_view elements;
    for (std::size_t start = 0; start < message.size(); start = in.CurrentPosition()) {
      const std::uint32_t tag = in.ReadTag();
      const std::size_t after_tag = in.CurrentPosition();
      if (tag == 0 || !WireFormatLite::SkipField(&in, tag)) return false;
      const std::string_view field = message.substr(start, in.CurrentPosition() - start);
      const int number = WireFormatLite::GetTagFieldNumber(tag);
      // Parsed, a node takes a hundred times the bytes that it may have here.
      if (child_of(kind, number) == Message::kNode) require_node_count(++nodes_);
      const bool is_large =
          field.size() > kLargestInlineBytes &&
          WireFormatLite::GetTagWireType(tag) == WireFormatLite::WIRETYPE_LENGTH_DELIMITED;
      const std::string_view head = field.substr(0, after_tag - start);
      if (is_large && kind == Message::kTensor && holds_elements(number) && elements.empty()) {
        elements = after_length(field.substr(head.size()));
      } else if (is_large && child_of(kind, number) != Message::kOther) {
        out_ += head;
        const std::string_view child = after_length(field.substr(head.size()));
        if (!copy_with_length(child, child_of(kind, number), depth + 1)) return false;
      } else {
        out_ += field;
      }
    }
    if (!elements.empty()) refer_to(elements);
    return true;
  }

  std::string take() { return std::move(out_); }

 private:
  static std::string_view after_length(std::string_view bytes) {
    std::size_t last = 0;
    while ((static_cast<std::uint8_t>(bytes[last]) & 0x80U) != 0) ++last;
    return bytes.substr(last + 1);
  }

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

}  // namespace opfit
