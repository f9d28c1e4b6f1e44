// What a conversion has to say about the nodes of its model. Nodes of which it says the same are
// listed together.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/model/graph.h"

namespace opfit::conversion {

struct Remark {
  std::string text;
  std::string hint;
  std::vector<OriginPtr> nodes;

  // "text, at node 3 'a' (Conv) and 2 more".
  std::string placed_text() const;
};

using Remarks = std::vector<Remark>;

// `node` may be null.
void add_remark(Remarks& remarks, std::string text, const OriginPtr& node, std::string hint = {});

// Gives up on one node. `what` completes "TFLite has no counterpart for".
[[noreturn]] void refuse(const std::string& what, std::string hint = {});

// Throws one refusal that names them all, if there are any.
void require_no_obstacles(const Remarks& obstacles, std::string_view format);

// A model in the other format.
struct Translation {
  Graph graph;
  Remarks remarks;  // where it is not quite the same, or is slower than it seems
};

}  // namespace opfit::conversion
