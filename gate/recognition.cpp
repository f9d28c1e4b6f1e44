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

class Recogniser {
 public:
  Recogniser(std::span<const Trouble> troubles, std::span<const Mark> marks)
      : troubles_(troubles), marks_(marks), paired_(troubles.size()), is_taken_(marks.size()) {}

  Recognition run() && {
    for (const Fits fits : {has_the_same_rules, has_no_further_rule, is_refused_too}) {
      for (const Likeness likeness : kLikenesses) {
        if (pairs_ < std::min(troubles_.size(), marks_.size())) pair_up(likeness, fits);
      }
    }
    Recognition result{std::move(paired_)};
    for (std::size_t index = 0; index < marks_.size(); ++index) {
      if (!is_taken_[index]) result.gone.push_back(marks_[index]);
    }
    return result;
  }

 private:
  using Fits = bool (*)(const Trouble&, const Mark&);
  // Marks of the same rules fit the same troubles, so only one of each pile need be tried.
  using Piles = std::map<decltype(rules_of(Mark())), std::vector<std::size_t>>;

  void pair_up(Likeness likeness, Fits fits) {
    std::map<Looks, Piles> free;
    for (std::size_t index = marks_.size(); index-- > 0;) {
      const Mark& mark = marks_[index];
      if (!is_taken_[index]) free[looks_of(mark, likeness)][rules_of(mark)].push_back(index);
    }
    for (std::size_t index = 0; index < troubles_.size(); ++index) {
      const Trouble& trouble = troubles_[index];
      if (paired_[index] != nullptr || (!likeness.op && !trouble.is_about_a_region)) continue;
      const auto alike = free.find(looks_of(trouble.mark, likeness));
      if (alike != free.end()) paired_[index] = take(alike->second, trouble, fits);
    }
  }

  const Mark* take(Piles& piles, const Trouble& trouble, Fits fits) {
    for (auto& [rules, pile] : piles) {
      if (pile.empty() || !fits(trouble, marks_[pile.back()])) continue;
      const std::size_t index = pile.back();
      pile.pop_back();
      is_taken_[index] = true;
      ++pairs_;
      return &marks_[index];
    }
    return nullptr;
  }

  std::span<const Trouble> troubles_;
  std::span<const Mark> marks_;
  std::vector<const Mark*> paired_;
  std::vector<bool> is_taken_;
  std::size_t pairs_ = 0;
};

}  // namespace

Recognition recognise(std::span<const Trouble> troubles, std::span<const Mark> marks) {
  return Recogniser(troubles, marks).run();
}

std::vector<const Reason*> added_reasons(const Trouble& trouble, const Mark& mark) {
  // A mark that lists only the first rule may have stood for any others.
  if (!mark.also && trouble.mark.has_rule(mark.rule)) return {};
  std::vector<const Reason*> added = trouble.own_reasons;
  std::erase_if(added, [&](const Reason* one) { return mark.has_rule(printable(one->rule->id)); });
  return added;
}

}  // namespace opfit
