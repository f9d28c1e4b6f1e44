// An Origin is a node of the user's file. A reader makes one for each node, and whatever replaces
// a node hands its Origin on: inlining, conversion to another opset, and every edit.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace opfit {

struct SourceLine {
  std::string file;  // as on the machine that exported the model; empty if it records none
  int line = 0;
};

struct Origin {
  // In the file's list of nodes, or in its body's. A node of a function has the index of its call.
  std::size_t index = 0;
  std::string name;
  std::string op;
  std::string domain;
  std::string module_path;  // "layer2.2.conv1" or "/head/act"; empty if the exporter does not tell
  SourceLine source;
};

using OriginPtr = std::shared_ptr<const Origin>;

// For messages: "node 31 '/l2norm/Sqrt' (Sqrt)".
std::string describe(const Origin& origin);

}  // namespace opfit
