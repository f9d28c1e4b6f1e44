// The sentences about a gate that every format shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gate/gate.h"

namespace opfit {

std::string_view name_of(Status status);

// "kv260", or "kv260 at 1x3x224x224" if sizes were given.
std::string target_title(const RecordKey& key);
// "models/a.onnx on kv260".
std::string result_title(const Gate::Result& result);

// "2 subgraphs, was 1: new Sigmoid at /head/act", with any excuse.
std::string check_message(const Gate::Result& result, const Check& check);
// The next step; may be empty.
std::string check_hint(const Gate::Result& result, const Check& check);
// What a check of this kind asks, whatever the model.
std::string check_purpose(const Check& check);

// "a.onnx: cannot read the file".
std::string error_message(const ModelError& error);
std::string stale_message(const RecordKey& key);
// "failed: 1 of 3 results", "passed: 3 results".
std::string gate_sentence(const Gate& gate);
// Which policy and baseline were used; may be empty.
std::string sources_sentence(const Gate& gate);

// Checks that differ only in their node.
struct CheckGroup {
  const Check* first;
  std::size_t size;
};

// What did not pass, but for what the baseline knows.
std::vector<CheckGroup> notable_checks(const Judgement& judgement);
std::size_t known_checks(const Judgement& judgement);
std::string group_message(const Gate::Result& result, const CheckGroup& group);

}  // namespace opfit
