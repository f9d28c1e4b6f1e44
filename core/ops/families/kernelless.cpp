// Operators whose families have no kernels: the executor runs their bodies, or refuses them.
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

// Linear models and support vector machines hold their matrices in attributes.
Count classical_model_macs(const Signature& call, const Type& /*result*/) {
  double per_sample = 0;
  for (const std::string_view name : {"coefficients", "support_vectors"}) {
    if (const auto* matrix = call.node.find<std::vector<float>>(name))
      per_sample += static_cast<double>(matrix->size());
  }
  if (per_sample == 0 || call.rank(0) == 1) return per_sample;
  return count_product(call.type(0).extent(0), per_sample);
}

}  // namespace

void add_kernelless_operators(Table& table) {
  const auto add = [&](std::string_view domain, std::initializer_list<std::string_view> names,
                       const Traits& traits = {}) {
    for (const std::string_view name : names) table.add(domain, name, kNoKernel, traits);
  };
  add("", {"If", "Scan", "SequenceMap"}, {kControlFlow, {}, {kData}});
  add("", {"Loop"}, {kControlFlow, kSizedByValues, {kSetting, kSetting, kData}});
  add("", {"BlackmanWindow", "HammingWindow", "HannWindow"},
      {.roles = {kSetting}, .ranks = fixed_ranks<1>});
  add("", {"CenterCropPad"}, {.ranks = shared_rank<>});
  add("", {"CausalConvWithState"},
      {.roles = {kData, kWeights, kBias, kData}, .macs = convolution_macs});
  add("", {"ImageDecoder", "NegativeLogLikelihoodLoss", "RegexFullMatch", "SoftmaxCrossEntropyLoss",
           "StringConcat", "StringNormalizer", "StringSplit"});
  add(kMicrosoft, {"Inverse"}, {.types = typed_as_input});
  add("ai.onnx.ml", {"LinearClassifier", "LinearRegressor", "SVMClassifier", "SVMRegressor"},
      {.macs = classical_model_macs});
  add("ai.onnx.ml",
      {"ArrayFeatureExtractor", "Binarizer", "CastMap", "CategoryMapper", "DictVectorizer",
       "FeatureVectorizer", "Imputer", "LabelEncoder", "Normalizer", "OneHotEncoder", "Scaler",
       "TreeEnsemble", "TreeEnsembleClassifier", "TreeEnsembleRegressor", "ZipMap"});
  add("ai.onnx.preview.training", {"Adagrad", "Adam", "Gradient", "Momentum"});
}

}  // namespace opfit::ops
