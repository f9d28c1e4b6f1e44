#include "gate/recognition.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "core/base/text.h"

namespace opfit {
namespace {

struct Likeness {
  bool at;
  bool shape;
  bool between;
  bool op = true;
};

// Structure goes before names, since renumbering hands one node's name to another.
constexpr auto kLikenesses = std::to_array<Likeness>({{true, true, true},
                                                      {false, true, true},
                                                      {true, true, false},
                                                      {true, false, true},
                                                      {true, false, false},
                                                      {false, false, true},
                                                      {false, true, false},
                                                      {false, false, false, false}});

using Looks = std::tuple<bool, std::array<std::string_view, 4>>;

Looks looks_of(const Mark& mark, Likeness likeness) {
  const auto part = [](bool counts, std::string_view text) { return counts ? text : ""; };
  return {mark.is_finding,
          {part(likeness.op, mark.op), part(likeness.at, mark.at), part(likeness.shape, mark.shape),
           part(likeness.between, mark.between)}};
}

auto rules_of(const Mark& mark) { return std::tie(mark.rule, mark.also); }

bool has_the_same_rules(const Trouble& trouble, const Mark& mark) {
  return mark.rule == trouble.mark.rule && (!mark.also || mark.also == trouble.mark.also);
}

bool has_no_further_rule(const Trouble& trouble, const Mark& mark) {
  return !trouble.own_reasons.empty() && added_reasons(trouble, mark).empty();
}

bool is_refused_too(const Trouble& trouble, const Mark& mark) {
  return trouble.mark.is_refusal() && mark.is_refusal();
}

using Fits = bool (*)(const Trouble&, const Mark&);
// Marks of the same rules fit the same troubles, so only one of each pile need be tried.
using Piles = std::map<decltype(rules_of(Mark())), std::vector<const Mark*>>;

const Mark* take_mark(Piles& piles, const Trouble& trouble, Fits fits) {
  for (auto& [rules, pile] : piles) {
    if (pile.empty() || !fits(trouble, *pile.back())) continue;
    const Mark* mark = pile.back();
    pile.pop_back();
    return mark;
  }
  return nullptr;
}

}  // namespace

Recognition recognise(std::span<const Trouble> troubles, std::span<const Mark> marks) {
  Recognition result{std::vector<const Mark*>(troubles.size())};
  std::vector<bool> is_paired(marks.size());
  const auto pair_up = [&](Likeness likeness, Fits fits) {
    std::map<Looks, Piles> free;
    for (std::size_t index = marks.size(); index-- > 0;) {
      const Mark& mark = marks[index];
      if (!is_paired[index]) free[looks_of(mark, likeness)][rules_of(mark)].push_back(&mark);
    }
    for (std::size_t index = 0; index < troubles.size(); ++index) {
      const Trouble& trouble = troubles[index];
      const Mark*& mark = result.marks[index];
      if (mark != nullptr || (!likeness.op && !trouble.is_about_a_region)) continue;
      const auto alike = free.find(looks_of(trouble.mark, likeness));
      if (alike != free.end()) mark = take_mark(alike->second, trouble, fits);
      if (mark != nullptr) is_paired[mark - marks.data()] = true;
    }
  };
  for (const Fits fits : {has_the_same_rules, has_no_further_rule, is_refused_too}) {
    for (const Likeness likeness : kLikenesses) {
      const std::size_t pairs = std::ranges::count(is_paired, true);
      if (pairs < std::min(troubles.size(), marks.size())) pair_up(likeness, fits);
    }
  }
  for (std::size_t index = 0; index < marks.size(); ++index) {
    if (!is_paired[index]) result.gone.push_back(marks[index]);
  }
  return result;
}

std::vector<const Reason*> added_reasons(const Trouble& trouble, const Mark& mark) {
  // A mark that lists only the first rule may have stood for any others.
  if (!mark.also && trouble.mark.has_rule(mark.rule)) return {};
  std::vector<const Reason*> added = trouble.own_reasons;
  std::erase_if(added, [&](const Reason* one) { return mark.has_rule(printable(one->rule->id)); });
  return added;
}

}  // namespace opfit
