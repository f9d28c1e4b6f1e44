#include <doctest/doctest.h>
#include <opfit/opfit.h>

#include <cmath>
#include <future>
#include <string>
#include <vector>

namespace opfit {
namespace {

Tensor wavy_image() {
  Tensor image(ElementType::kFloat32, {1, 16, 56, 56});
  auto* pixels = image.mutable_values<float>();
  for (std::size_t at = 0; at < image.size(); ++at) pixels[at] = std::sin(static_cast<float>(at));
  return image;
}

// Of two runs, since the first also packs the weights.
std::string output_bytes(const Tensor& image, int threads) {
  Runner runner(OPFIT_SOURCE_DIR "/tests/api/shared_layers.onnxtxt", {}, threads);
  std::string bytes;
  for (int run = 0; run < 2; ++run) {
    for (const Tensor& output : runner.run({image})) {
      bytes.append(static_cast<const char*>(output.data()), output.byte_size());
    }
  }
  return bytes;
}

}  // namespace

TEST_CASE("runners with several threads each share an input, and give the bits of one thread") {
  const Tensor image = wavy_image();
  std::vector<std::future<std::string>> results;
  for (const int threads : {2, 3, 4}) {
    results.push_back(std::async(std::launch::async, output_bytes, image, threads));
  }
  const std::string expected = output_bytes(image, 1);
  CHECK(expected.find_first_not_of('\0') != std::string::npos);
  for (auto& result : results) CHECK((result.get() == expected));
}

}  // namespace opfit
