// Runs a plan, with the target's pieces on a vendor's runtime and the rest on opfit.
//
//   opfit partition samples/ssd_l2norm.onnxtxt -t kv260 --dim batch=1 -o plan
//   run_plan plan          # the target's pieces go to VendorRuntime
//   run_plan plan --cpu    # with no callback, opfit runs them too
#include <opfit/opfit.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <string_view>

namespace {

// Put your vendor's runtime here. So that the example needs no chip, this one runs each piece's
// ONNX file on the CPU.
class VendorRuntime {
 public:
  // Load what the vendor's compiler made of piece.file().
  void load(const opfit::Piece& piece) { loaded_.try_emplace(piece.id(), piece.file()); }

  // Copy each input's data() to the device, run, and fill a Tensor for each of piece.outputs().
  std::vector<opfit::Tensor> run(const opfit::Piece& piece,
                                 const std::vector<opfit::Tensor>& inputs) {
    std::cout << "The vendor's runtime runs " << piece.file().filename().string() << '\n';
    return loaded_.at(piece.id()).run(inputs);
  }

 private:
  std::map<std::size_t, opfit::Runner> loaded_;
};

// Stands for a camera's frame: a ramp if the input is float32, and otherwise zeros.
opfit::Tensor frame_for(const opfit::Port& input) {
  if (!input.shape() || std::count(input.shape()->begin(), input.shape()->end(), -1) > 0) {
    throw opfit::Error("the size of '" + input.name() + "' is open",
                       "Give `opfit partition` --shape or --dim.");
  }
  opfit::Tensor frame(input.type(), *input.shape());
  if (frame.type() != opfit::ElementType::kFloat32) return frame;
  auto* pixels = frame.mutable_values<float>();
  for (std::size_t at = 0; at < frame.size(); ++at) pixels[at] = static_cast<float>(at % 256) / 255;
  return frame;
}

void print(const opfit::Port& output, const opfit::Tensor& result) {
  std::cout << output.name() << ": " << result.size() << ' ' << to_string(result.type());
  if (result.type() == opfit::ElementType::kFloat32 && result.size() > 0) {
    const auto* values = result.values<float>();
    std::cout << ", the largest " << *std::max_element(values, values + result.size());
  }
  std::cout << '\n';
}

void run_plan(const char* folder, bool uses_vendor) {
  VendorRuntime vendor;
  opfit::TargetCallback run_target;
  if (uses_vendor) {
    run_target = [&](const opfit::Piece& piece, const std::vector<opfit::Tensor>& inputs) {
      return vendor.run(piece, inputs);
    };
  }
  opfit::Runner runner(folder, run_target);
  for (const opfit::Piece& piece : runner.pieces()) {
    if (uses_vendor && piece.on_target()) vendor.load(piece);
  }
  if (runner.target_pieces_on_cpu() > 0) {
    std::cout << "Target pieces on the CPU: " << runner.target_pieces_on_cpu() << '\n';
  }

  std::vector<opfit::Tensor> inputs;
  for (const opfit::Port& input : runner.inputs()) inputs.push_back(frame_for(input));
  const std::vector<opfit::Tensor> results = runner.run(inputs);
  for (std::size_t index = 0; index < results.size(); ++index) {
    print(runner.outputs()[index], results[index]);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2 && (argc != 3 || std::string_view(argv[2]) != "--cpu")) {
    std::cerr << "Usage: run_plan PLAN_FOLDER [--cpu]\n";
    return 2;
  }
  try {
    run_plan(argv[1], argc == 2);
  } catch (const opfit::Error& error) {
    std::cerr << error.what() << "\n  " << error.hint() << '\n';
    return 2;
  }
}
