// Inspects a model, rewrites it for a target, and checks that the result has one subgraph there.
//
//   fix_and_check samples/yolor_inplace.onnxtxt inferentia1 fixed.onnx
#include <opfit/opfit.h>

#include <iostream>

namespace {

void print(const char* label, const opfit::Fit& fit) {
  std::cout << label << ": " << fit.target_subgraphs() << " target and " << fit.fallback_subgraphs()
            << " fallback subgraphs";
  if (const std::optional<double> ms = fit.estimated_ms()) std::cout << ", about " << *ms << " ms";
  std::cout << '\n';
}

bool fix_and_check(const std::string& model, const std::string& target, const std::string& output,
                   const opfit::Sizes& sizes) {
  opfit::InspectOptions inspecting;
  inspecting->model = model;
  inspecting->targets = {target};
  inspecting->sizes = sizes;
  const opfit::Result inspected = opfit::inspect(inspecting);
  print("Before", inspected.fits().front());
  inspected.save({output + ".html"});

  opfit::FixOptions fixing;
  fixing->model = model;
  fixing->target = target;
  fixing->inputs->sizes = sizes;
  fixing->output = output;
  const opfit::FixResult fixed = opfit::fix(fixing);
  for (const std::string& rewrite : fixed.rewrites()) std::cout << "Applied " << rewrite << '\n';
  print("After", fixed.after());

  opfit::CheckOptions checking;
  checking->models = {output};
  checking->targets = {target};
  checking->limits["max_subgraphs"] = "1";
  const opfit::CheckResult checked = opfit::check(checking);
  checked.write(std::cout);
  return checked.passed();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "Usage: fix_and_check MODEL TARGET OUTPUT [DIMENSION=SIZE...]\n";
    return 2;
  }
  try {
    const opfit::Sizes sizes = opfit::parse_sizes({}, {argv + 4, argv + argc});
    return fix_and_check(argv[1], argv[2], argv[3], sizes) ? 0 : 1;
  } catch (const opfit::Error& error) {
    std::cerr << error.what() << "\n  " << error.hint() << '\n';
    return 2;
  }
}
