#include "inspector/kernel_lookup.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "core/base/sort_unique.h"
#include "core/base/transformed.h"
#include "inspector/builtin_rules.h"

namespace opfit {
namespace {

std::string name_with_domain(const Node& node) {
  return node.domain.empty() ? node.op : node.domain + "." + node.op;
}

std::span<const KernelEntry> kernels_for(const KernelTable& table, const Node& node) {
  const auto found = table.ops.find(name_with_domain(node));
  return found == table.ops.end() ? std::span<const KernelEntry>() : found->second;
}

// "7 to 21, 23 and later".
std::string opsets_in_words(std::span<const KernelEntry> kernels) {
  auto ranges = transformed(kernels, [](const KernelEntry& kernel) {
    return std::pair{kernel.first_opset, kernel.last_opset};
  });
  std::ranges::sort(ranges);
  std::vector<std::string> words;
  for (std::size_t at = 0; at < ranges.size();) {
    auto [first, last] = ranges[at];
    for (; at < ranges.size() && ranges[at].first - 1 <= last; ++at)
      last = std::max(last, ranges[at].second);
    words.push_back(last == kAnyLaterOpset ? fmt::format("{} or later", first)
                    : last == first        ? std::to_string(first)
                                           : fmt::format("{} to {}", first, last));
  }
  return fmt::format("{}", fmt::join(words, ", or "));
}

// What keeps a node's types from one kernel.
struct Misfit {
  std::size_t met = 0;  // constraints before the one that it breaks
  ValueId value = kAbsent;
  bool is_output = false;
  std::vector<DType> wanted;
};

class KernelMatcher {
 public:
  KernelMatcher(const KernelTable& table, const Analysis& analysis, const Node& node)
      : table_(table), analysis_(analysis), node_(node) {}

  bool fits(const KernelEntry& kernel) const {
    return !misfit(kernel, false) || (reads_a_widened_type() && !misfit(kernel, true));
  }

  std::optional<Misfit> misfit(const KernelEntry& kernel, bool is_widened) const {
    for (std::size_t at = 0; at < kernel.constraints.size(); ++at) {
      const TypeConstraint& constraint = kernel.constraints[at];
      DType shared = DType::kUnknown;
      for (const auto& [is_output, index] : constraint.operands) {
        const ValueId value = is_output ? node_.output(index) : node_.input(index);
        if (value == kAbsent) continue;
        const Type& type = analysis_.type(value);
        if (!type.is_known() || (!type.container.empty() && constraint.takes_containers)) continue;
        // Casts stand in for a missing kernel, but do not make different types agree.
        if (shared != DType::kUnknown && type.element != shared)
          return Misfit{at, value, is_output, {shared}};
        const DType element = is_widened ? widened(type.element) : type.element;
        if (std::ranges::count(constraint.types, element) == 0)
          return Misfit{at, value, is_output, constraint.types};
        shared = type.element;
      }
    }
    return std::nullopt;
  }

  bool reads_a_widened_type() const {
    return std::ranges::any_of(node_.inputs, [&](ValueId value) {
      return value != kAbsent && table_.widens.contains(analysis_.type(value).element);
    });
  }

 private:
  DType widened(DType type) const {
    const auto found = table_.widens.find(type);
    return found == table_.widens.end() ? type : found->second;
  }

  const KernelTable& table_;
  const Analysis& analysis_;
  const Node& node_;
};

std::optional<Reason> schema_breach(const KernelEntry& kernel, const Node& node) {
  const auto breach = [](std::string what) {
    return Reason{.rule = &builtin_rule("node.invalid"), .shortfall = {.seen = std::move(what)}};
  };
  for (const std::size_t index : kernel.needed_inputs) {
    if (node.input(index) == kAbsent) return breach(fmt::format("it lacks its input {}", index));
  }
  for (const std::string& name : kernel.needed_attributes) {
    if (node.attribute(name) == nullptr)
      return breach(fmt::format("it lacks the attribute '{}'", name));
  }
  for (const auto& [name, value] : node.attributes) {
    if (kernel.allowed_attributes && std::ranges::count(*kernel.allowed_attributes, name) == 0)
      return breach(fmt::format("the runtime does not know its attribute '{}'", name));
  }
  return std::nullopt;
}

// Of the kernels that come nearest, with all the types that they would take.
Misfit nearest_misfit(const KernelMatcher& matcher, std::span<const KernelEntry> kernels,
                      int opset) {
  Misfit nearest;
  for (const KernelEntry& kernel : kernels) {
    if (!kernel.serves(opset)) continue;
    Misfit own = *matcher.misfit(kernel, matcher.reads_a_widened_type());
    if (nearest.value == kAbsent || own.met > nearest.met) {
      nearest = std::move(own);
    } else if (own.value == nearest.value) {
      nearest.wanted.insert(nearest.wanted.end(), own.wanted.begin(), own.wanted.end());
    }
  }
  sort_unique(nearest.wanted);
  return nearest;
}

Reason wrong_type(const Misfit& misfit, const Analysis& analysis, const Node& node, int opset) {
  const Type& seen = analysis.type(misfit.value);
  const auto names = transformed(misfit.wanted, [](DType type) { return name_of(type); });
  return {
      .rule = &builtin_rule("kernel.type"),
      .shortfall = {fmt::format("at opset {}, {}'s {} '{}'", opset, node.op,
                                misfit.is_output ? "result" : "input",
                                analysis.graph().value(misfit.value).name),
                    std::string(seen.container.empty() ? name_of(seen.element) : "a container"),
                    names.empty() ? "a container" : fmt::format("{}", fmt::join(names, " or "))},
      .tensor = misfit.value};
}

}  // namespace

bool lists_operator(const KernelTable& table, const Node& node) {
  return !kernels_for(table, node).empty();
}

std::optional<Reason> missing_kernel(const KernelTable& table, const Analysis& analysis,
                                     const Node& node, int opset) {
  const std::span<const KernelEntry> kernels = kernels_for(table, node);
  const KernelMatcher matcher(table, analysis, node);
  bool has_opset = false;
  for (const KernelEntry& kernel : kernels) {
    if (!kernel.serves(opset)) continue;
    has_opset = true;
    if (matcher.fits(kernel)) return schema_breach(kernel, node);
  }
  if (kernels.empty()) {
    return Reason{.rule = &builtin_rule("kernel.operator"),
                  .shortfall = {.seen = name_with_domain(node)}};
  }
  if (!has_opset) {
    return Reason{.rule = &builtin_rule("kernel.opset"),
                  .shortfall = {fmt::format("{}'s opset", node.op), std::to_string(opset),
                                opsets_in_words(kernels)}};
  }
  Reason reason = wrong_type(nearest_misfit(matcher, kernels, opset), analysis, node, opset);
  const auto later = std::ranges::find_if(kernels, [&](const KernelEntry& kernel) {
    return kernel.first_opset > opset && matcher.fits(kernel);
  });
  if (later != kernels.end())
    reason.shortfall.limit += fmt::format(", unless the opset is raised to {}", later->first_opset);
  return reason;
}

}  // namespace opfit
