#include <doctest/doctest.h>
#include <google/protobuf/arena.h>
#include <google/protobuf/implicit_weak_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/repeated_field.h>
#include <opfit/opfit.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace {

namespace protobuf = google::protobuf;

static_assert(GOOGLE_PROTOBUF_VERSION / 1000 == 3013, "these are not the other protobuf's headers");

// A field of bytes, by way of the other protobuf's arena, containers and streams.
std::string field(int number, const std::vector<std::string>& parts) {
  protobuf::Arena arena;
  auto& held = *protobuf::Arena::CreateMessage<protobuf::RepeatedPtrField<std::string>>(&arena);
  for (const std::string& part : parts) *held.Add() = part;
  std::string content;
  for (const std::string& part : held) content += part;
  CHECK(arena.SpaceUsed() > 0);

  std::string bytes;
  {
    protobuf::io::StringOutputStream stream(&bytes);
    protobuf::io::CodedOutputStream out(&stream);
    out.WriteTag((number * 8) + 2);
    out.WriteVarint64(content.size());
    out.WriteString(content);
  }
  return bytes;
}

// float[2] x => y, by one operator.
std::string model_of(const std::string& op) {
  const std::string type = field(2, {field(1, {"\x08\x01", field(2, {field(1, {"\x08\x02"})})})});
  const std::string graph =
      field(7, {field(1, {field(1, {"x"}), field(2, {"y"}), field(4, {op})}),
                field(11, {field(1, {"x"}), type}), field(12, {field(1, {"y"}), type})});
  // It stands for a generated message, and keeps whatever it parses.
  protobuf::internal::ImplicitWeakMessage model;
  REQUIRE(model.ParseFromString("\x08\x08" + graph + field(8, {"\x10\x11"})));
  return model.SerializeAsString();
}

std::vector<float> result_of(const std::string& model, const std::vector<float>& x) {
  const std::filesystem::path file =
      std::filesystem::temp_directory_path() / ("opfit-" + std::to_string(::getpid()) + ".onnx");
  std::ofstream(file) << model;
  opfit::Runner runner(file);
  const opfit::Tensor y =
      runner.run({{opfit::ElementType::kFloat32, {2}, x.data(), x.size() * sizeof(float)}}).at(0);
  std::filesystem::remove(file);
  return {y.values<float>(), y.values<float>() + y.size()};
}

}  // namespace

TEST_CASE("a program writes models with its own protobuf, and runs them with opfit's") {
  CHECK(result_of(model_of("Neg"), {1, -2}) == std::vector<float>{-1, 2});
  CHECK(result_of(model_of("Relu"), {1, -2}) == std::vector<float>{1, 0});
}
