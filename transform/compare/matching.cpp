#include "transform/compare/matching.h"

#include <algorithm>
#include <list>
#include <map>
#include <string_view>
#include <unordered_map>

#include "core/base/transformed.h"
#include "transform/compare/agreement.h"
#include "transform/convert/arrangement.h"

namespace opfit {
namespace {

// Bounds the search among look-alikes, so that time stays in step with the size of the graph.
constexpr std::size_t kMostCandidates = 16;
// Quantized weights are closer than this to their floats, and unrelated weights are far off.
constexpr double kSameWeights = 0.98;

std::string_view as_written(std::string_view name) { return name; }

// The endings are those of onnxruntime's quantizer, and of the tools that are built on it.
std::string_view before_quantizing(std::string_view name) {
  for (const std::string_view ending : {"_DequantizeLinear_Output", "_QuantizeLinear_Output",
                                        "_QuantizeLinear_Input", "_dequantized", "_quantized"}) {
    if (name.ends_with(ending)) name.remove_suffix(ending.size());
  }
  return name;
}

bool is_number(std::string_view name) {
  return name.find_first_not_of("0123456789") == std::string_view::npos;
}

bool may_have_one_shape(const Type& one, const Type& other) {
  return !one.dims || !other.dims ||
         std::ranges::equal(*one.dims, *other.dims, [](const Dim& a, const Dim& b) {
           return !a.size || !b.size || a.size == b.size;
         });
}

// One model, and the partners of its signals.
struct Side {
  const Signals& signals;
  std::vector<Partner>& partners;

  bool is_free(SignalId id) const { return partners[id].signal == kAbsent; }
  const Layer& layer(SignalId id) const { return signals.layers()[signals[id].layer]; }
  const Analysis& analysis() const { return signals.layers().analysis(); }
  ValueId value(SignalId id) const { return signals[id].values.front(); }

  std::string_view name(SignalId id) const {
    const Signal& signal = signals[id];
    const ValueId named = signal.layer == kAbsent
                              ? value(id)
                              : signals.layers().node(signal.layer).output(signal.result);
    return before_quantizing(analysis().graph().value(named).name);
  }
  std::string_view family(SignalId id) const {
    return signals.op(id) == "Gemm" ? "MatMul" : signals.op(id);
  }
  bool is_weighted(SignalId id) const {
    return signals[id].layer != kAbsent && has_weights(layer(id)) && layer(id).inputs.size() > 1 &&
           analysis().constants().contains(layer(id).inputs[1].value);
  }
  bool has_bias(SignalId id) const {
    return is_weighted(id) && layer(id).inputs.size() > 2 && layer(id).inputs[2].value != kAbsent;
  }
  // Its weights, or the like: the starts of a Slice, the factor of a Mul.
  Tensor first_constant(SignalId id) const {
    for (const Operand& input : layer(id).inputs) {
      if (const auto found = analysis().constants().find(input.value, INT64_MAX))
        return signals.real_numbers(input.value, *found);
    }
    return {};
  }
  std::size_t weight_count(SignalId id) const {
    return analysis().type(layer(id).inputs[1].value).elements().value_or(0);
  }
  // For each signal, the first of its line of leaders.
  std::vector<SignalId> trunks() const {
    std::vector<SignalId> all(signals.size());
    for (SignalId id = 0; id < all.size(); ++id)
      all[id] = signals[id].leader == kAbsent ? id : all[signals[id].leader];
    return all;
  }
};

class Matcher {
 public:
  Matcher(const Signals& reference, const Signals& other, Matching& matching)
      : reference_{reference, matching.of_reference},
        other_{other, matching.of_other},
        trunks_(reference_.trunks()) {}

  void run() {
    match_ends(&Graph::inputs);
    match_names(as_written, false);
    match_names(before_quantizing, false);
    match_ends(&Graph::outputs);
    match_forwards();
    if (!is_renumbered()) match_names(before_quantizing, true);
    match_backwards();
    move_past_folded_layers(reference_, other_);
    move_past_folded_layers(other_, reference_);
    mark_folded(reference_, other_);
    mark_folded(other_, reference_);
  }

 private:
  using Index = std::map<std::pair<std::size_t, std::string_view>, std::list<SignalId>>;

  bool can_pair(SignalId reference, SignalId other) const {
    if (reference == kAbsent || other == kAbsent) return false;
    if (!reference_.is_free(reference) || !other_.is_free(other)) return false;
    const ValueId x = reference_.value(reference);
    const ValueId y = other_.value(other);
    const Type& theirs = reference_.analysis().type(x);
    const Type& own = other_.analysis().type(y);
    const Shape order =
        layout_change(reference_.analysis().graph(), other_.analysis().graph(), own.rank());
    const auto turned = [&] {
      return Type{own.element,
                  transformed(order, [&](std::int64_t axis) { return (*own.dims)[axis]; })};
    };
    return reference_.signals.is_real(x) == other_.signals.is_real(y) &&
           (may_have_one_shape(theirs, own) ||
            (!order.empty() && may_have_one_shape(theirs, turned())));
  }

  void try_pair(SignalId reference, SignalId other, MatchedBy by) {
    if (!can_pair(reference, other)) return;
    if (reference_.name(reference) == other_.name(other)) by = MatchedBy::kName;
    reference_.partners[reference] = {other, by};
    other_.partners[other] = {reference, by};
  }

  void match_ends(std::span<const ValueId> (Graph::*ends)() const) {
    const Graph& one = reference_.analysis().graph();
    const Graph& other = other_.analysis().graph();
    const std::vector<std::size_t> pairs = pair_ends(one, (one.*ends)(), other, (other.*ends)());
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      if (pairs[index] == kAbsent) continue;
      const ValueId x = (one.*ends)()[pairs[index]];
      const ValueId y = (other.*ends)()[index];
      try_pair(reference_.signals.of(x), other_.signals.of(y),
               one.value(x).name == other.value(y).name ? MatchedBy::kName : MatchedBy::kStructure);
    }
  }

  // Old exporters number their tensors, and one more layer shifts every later number. So numbers
  // count only once the structure has shown no such shift.
  bool is_renumbered() const {
    for (SignalId id = 0; id < other_.signals.size(); ++id) {
      if (other_.is_free(id) || other_.partners[id].by == MatchedBy::kName) continue;
      if (is_number(other_.name(id)) && is_number(reference_.name(other_.partners[id].signal)))
        return true;
    }
    return false;
  }

  void match_names(std::string_view (*key)(std::string_view), bool of_numbers) {
    std::unordered_map<std::string_view, SignalId> named;
    const std::span<const Value> references = reference_.analysis().graph().values();
    for (ValueId id = 0; id < references.size(); ++id) {
      if (reference_.signals.of(id) != kAbsent && is_number(key(references[id].name)) == of_numbers)
        named.emplace(key(references[id].name), reference_.signals.of(id));
    }
    const std::span<const Value> others = other_.analysis().graph().values();
    for (ValueId id = 0; id < others.size(); ++id) {
      if (const auto found = named.find(key(others[id].name)); found != named.end())
        try_pair(found->second, other_.signals.of(id), MatchedBy::kName);
    }
  }

  // The first few that could be the partner of `other`. Those that are taken leave the list.
  std::vector<SignalId> candidates(std::list<SignalId>& listed, SignalId other) const {
    std::vector<SignalId> found;
    std::size_t seen = 0;
    for (auto at = listed.begin(); at != listed.end() && seen < kMostCandidates;) {
      if (!reference_.is_free(*at)) {
        at = listed.erase(at);
        continue;
      }
      if (can_pair(*at, other) && reference_.signals[*at].result == other_.signals[other].result)
        found.push_back(*at);
      ++at;
      ++seen;
    }
    return found;
  }

  // The one whose weights are nearest to those of `other`, if their cosine reaches `least`.
  SignalId most_alike(const std::vector<SignalId>& found, SignalId other, double least) const {
    if (found.empty()) return kAbsent;
    const Tensor weights = other_.first_constant(other);
    SignalId best = kAbsent;
    double best_db = 0;
    for (const SignalId id : found) {
      const Agreement likeness = agreement(reference_.first_constant(id), weights);
      const bool is_better =
          best == kAbsent || likeness.sqnr_db > best_db ||
          (likeness.sqnr_db == best_db && reference_.name(id) == other_.name(other));
      if (likeness.cosine < least || !is_better) continue;
      best = id;
      best_db = likeness.sqnr_db;
    }
    return best;
  }

  // A layer of the same operator that reads the same signals. `anchors` holds, for each earlier
  // signal of the other model, the trunk in the reference that it belongs to.
  SignalId by_edges(SignalId other, const std::vector<SignalId>& anchors, Index& readers) const {
    std::vector<SignalId> wanted;
    for (const SignalId source : other_.signals[other].sources) {
      if (anchors[source] != kAbsent) wanted.push_back(anchors[source]);
    }
    if (wanted.empty()) return kAbsent;
    std::ranges::sort(wanted);
    std::vector<SignalId> found = candidates(readers[{wanted[0], other_.family(other)}], other);
    std::erase_if(found, [&](SignalId id) {
      std::vector<SignalId> read = reference_.signals[id].sources;
      for (SignalId& source : read) source = trunks_[source];
      std::ranges::sort(read);
      return read.size() != other_.signals[other].sources.size() ||
             !std::ranges::includes(read, wanted);
    });
    return found.size() == 1 ? found[0] : most_alike(found, other, -1);
  }

  // Weights pick the thread up again after a part that was rewritten.
  void match_forwards() {
    Index readers;
    Index weighted;
    for (SignalId id = 0; id < reference_.signals.size(); ++id) {
      if (!reference_.is_free(id)) continue;
      const std::string_view op = reference_.family(id);
      for (const SignalId source : reference_.signals[id].sources) {
        std::list<SignalId>& listed = readers[{trunks_[source], op}];
        if (listed.empty() || listed.back() != id) listed.push_back(id);
      }
      if (reference_.is_weighted(id)) weighted[{reference_.weight_count(id), op}].push_back(id);
    }
    std::vector<SignalId> anchors(other_.signals.size(), kAbsent);
    for (SignalId id = 0; id < anchors.size(); ++id) {
      if (other_.is_free(id)) try_pair(by_edges(id, anchors, readers), id, MatchedBy::kStructure);
      if (other_.is_free(id) && other_.is_weighted(id)) {
        std::list<SignalId>& listed = weighted[{other_.weight_count(id), other_.family(id)}];
        try_pair(most_alike(candidates(listed, id), id, kSameWeights), id, MatchedBy::kStructure);
      }
      if (!other_.is_free(id)) {
        anchors[id] = trunks_[other_.partners[id].signal];
      } else if (other_.signals[id].leader != kAbsent) {
        anchors[id] = anchors[other_.signals[id].leader];
      }
    }
  }

  // Where partners have one operator, the only source of each that is still free is the same too.
  void match_backwards() {
    const auto free_sources = [](const Side& side, SignalId id) {
      std::vector<SignalId> sources = side.signals[id].sources;
      std::erase_if(sources, [&](SignalId source) { return !side.is_free(source); });
      return sources;
    };
    for (SignalId id = other_.signals.size(); id-- > 0;) {
      const SignalId partner = other_.partners[id].signal;
      if (partner == kAbsent || reference_.family(partner) != other_.family(id)) continue;
      const std::vector<SignalId> references = free_sources(reference_, partner);
      const std::vector<SignalId> others = free_sources(other_, id);
      if (references.size() == 1 && others.size() == 1)
        try_pair(references[0], others[0], MatchedBy::kStructure);
    }
  }

  // Whether the layer of `follower` is part of `whole`, in the model that lacks it.
  static bool is_folded_into(const Side& side, SignalId follower, const Side& folded,
                             SignalId whole) {
    const std::string_view op = side.signals.op(follower);
    const SignalId next = folded.signals[whole].follower;
    if (next != kAbsent && folded.signals.op(next) == op) return false;
    if (op == "BatchNormalization") return folded.is_weighted(whole);
    if (op == "Add") return folded.has_bias(whole) && !side.has_bias(side.signals[follower].leader);
    return folded.signals.is_quantized(folded.signals[whole].values.back());
  }

  // A quantized Conv whose range does the work of a Relu is the partner of the Relu, whatever it is
  // called.
  static void move_past_folded_layers(const Side& side, const Side& folded) {
    for (SignalId id = 0; id < side.signals.size(); ++id) {
      const SignalId follower = side.signals[id].follower;
      if (side.is_free(id) || follower == kAbsent || !side.is_free(follower)) continue;
      const SignalId whole = side.partners[id].signal;
      if (!is_folded_into(side, follower, folded, whole)) continue;
      side.partners[follower] = std::exchange(side.partners[id], {});
      folded.partners[whole].signal = follower;
    }
  }

  static void mark_folded(const Side& side, const Side& folded) {
    for (SignalId id = 0; id < side.signals.size(); ++id) {
      if (side.is_free(id)) continue;
      const std::string_view whole = folded.family(side.partners[id].signal);
      std::vector<SignalId> leaders;
      SignalId at = id;
      while (side.family(at) != whole && side.signals[at].leader != kAbsent &&
             side.is_free(side.signals[at].leader)) {
        at = side.signals[at].leader;
        leaders.push_back(at);
      }
      for (const SignalId leader : leaders)
        side.partners[leader].is_folded = side.family(at) == whole;
    }
  }

  Side reference_;
  Side other_;
  std::vector<SignalId> trunks_;  // of the reference
};

}  // namespace

std::vector<std::size_t> pair_ends(const Graph& reference, std::span<const ValueId> references,
                                   const Graph& other, std::span<const ValueId> others) {
  std::unordered_map<std::string_view, std::size_t> named;
  for (std::size_t index = 0; index < references.size(); ++index)
    named.emplace(reference.value(references[index]).name, index);
  std::vector<std::size_t> pairs;
  std::vector<bool> is_taken(references.size());
  for (const ValueId value : others) {
    const auto found = named.find(other.value(value).name);
    pairs.push_back(found == named.end() ? kAbsent : found->second);
    if (found != named.end()) is_taken[found->second] = true;
  }
  if (std::ranges::count(pairs, kAbsent) != std::count(is_taken.begin(), is_taken.end(), false))
    return pairs;
  std::size_t next = 0;
  for (std::size_t& pair : pairs) {
    if (pair != kAbsent) continue;
    while (is_taken[next]) ++next;
    pair = next++;
  }
  return pairs;
}

Shape layout_change(const Graph& reference, const Graph& other, std::int64_t rank) {
  if (reference.format() == other.format() || rank < 3) return {};
  const Shape order = conversion::channels_last(rank);
  return reference.format() == FileFormat::kTflite ? order : conversion::inverse(order);
}

Matching match(const Signals& reference, const Signals& other) {
  Matching matching{std::vector<Partner>(reference.size()), std::vector<Partner>(other.size())};
  Matcher(reference, other, matching).run();
  return matching;
}

}  // namespace opfit
