// Operators that put elements in order along an axis.
#include <algorithm>
#include <map>
#include <utility>

#include "core/ops/cast.h"
#include "core/ops/order.h"
#include "core/ops/rearrange.h"
#include "core/ops/table.h"

namespace opfit::ops {
namespace {

struct Ranking {
  std::int64_t count = 1;
  bool largest = true;
  bool last_of_equals = false;  // only for a count of 1
};

using Keys = std::vector<std::uint64_t>;

// Fills `keys` from the elements of `wide` at `first`, in the opposite order if `reversed`.
void read_keys(const Tensor& wide, std::int64_t first, bool reversed, Keys& keys) {
  const std::uint64_t flip = reversed ? UINT64_MAX : 0;
  visit_wide(wide.type(), [&]<class T>(std::type_identity<T>) {
    std::ranges::transform(wide.values<T>().subspan(first, keys.size()), keys.begin(),
                           [flip](T value) { return order_key(value) ^ flip; });
  });
}

std::int64_t index_of_smallest(const Keys& keys, bool last_of_equals) {
  const std::uint64_t smallest = std::ranges::min(keys);
  if (last_of_equals)
    return keys.rend() - std::ranges::find(keys.rbegin(), keys.rend(), smallest) - 1;
  return std::ranges::find(keys, smallest) - keys.begin();
}

// Smallest first. Whenever enough are held, the worse go, and most later keys cost one comparison.
void write_smallest(const Keys& keys, std::int64_t count, std::int64_t* to) {
  std::vector<std::pair<std::uint64_t, std::int64_t>> held;
  const auto keep_the_best = [&] {
    std::nth_element(held.begin(), held.begin() + count - 1, held.end());
    held.resize(count);
    return held.back().first;
  };
  const std::int64_t enough = std::min((2 * count) + 16, std::ssize(keys));
  held.reserve(enough);
  std::uint64_t worst = UINT64_MAX;
  for (std::int64_t index = 0; index < std::ssize(keys); ++index) {
    if (keys[index] > worst) continue;
    if (std::ssize(held) == enough) worst = keep_the_best();
    held.emplace_back(keys[index], index);
  }
  keep_the_best();
  std::ranges::sort(held);
  for (const auto& entry : held) *to++ = entry.second;
}

// The indices of the best elements along the last axis, best first.
Tensor best_indices(const Tensor& rows, const Ranking& ranking) {
  const std::int64_t length = rows.shape().back();
  if (ranking.count < 0 || ranking.count > length) {
    fail("cannot take {} of {} elements", ranking.count, length);
  }
  Shape shape = rows.shape();
  shape.back() = ranking.count;
  Tensor y(DType::kInt64, shape);
  if (y.size() == 0) return y;
  const Tensor wide = widened(rows);
  Keys keys(length);
  std::int64_t* to = y.mutable_values<std::int64_t>().data();
  for (std::int64_t first = 0; first < wide.size(); first += length, to += ranking.count) {
    read_keys(wide, first, ranking.largest, keys);
    if (ranking.count == 1) {
      *to = index_of_smallest(keys, ranking.last_of_equals);
    } else {
      write_smallest(keys, ranking.count, to);
    }
  }
  return y;
}

template <bool kLargest>
Tensor arg_extreme(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(0);
  const std::int64_t last = x.rank() - 1;
  const Tensor y = best_indices(
      with_axis_moved(x, axis, last),
      {.largest = kLargest, .last_of_equals = call.node.integer("select_last_index", 0) != 0});
  if (call.node.integer("keepdims", 1) != 0) return with_axis_moved(y, last, axis);
  return y.reshaped(extents(y.shape(), 0, last));
}

Outputs top_k(const Call& call) {
  const Tensor& x = call.input(0);
  const std::int64_t axis = call.axis(-1);
  const std::int64_t last = x.rank() - 1;
  const std::int64_t count =
      call.node.opset < 10 ? call.required_integer("k") : integer_of(call.input(1), "K");
  const Tensor rows = with_axis_moved(x, axis, last);
  const Tensor indices =
      best_indices(rows, {.count = count, .largest = call.node.integer("largest", 1) != 0});
  Integers flat = indices.to_integers();
  for (std::int64_t i = 0; i < indices.size(); ++i) flat[i] += i / count * rows.shape().back();
  const Tensor values = taken(rows.reshaped({rows.size()}), 0, flat).reshaped(indices.shape());
  return {with_axis_moved(values, last, axis), with_axis_moved(indices, last, axis)};
}

// For each distinct slice along axis 0, in ascending order, the indices at which it lies.
std::vector<Integers> equal_slices(const Tensor& x) {
  const Tensor wide = widened(x);
  Keys keys(volume(x.shape(), 1, x.rank()));
  std::map<Keys, Integers> places;
  for (std::int64_t index = 0; index < x.shape()[0]; ++index) {
    read_keys(wide, index * std::ssize(keys), false, keys);
    places[keys].push_back(index);
  }
  std::vector<Integers> groups;
  groups.reserve(places.size());
  for (auto& entry : places) groups.push_back(std::move(entry.second));
  return groups;
}

Outputs unique(const Call& call) {
  const bool is_flat = call.node.attribute("axis") == nullptr;
  const Tensor x = is_flat ? call.input(0).reshaped({call.input(0).size()}) : call.input(0);
  const std::int64_t axis = is_flat ? 0 : call.axis(0);
  std::vector<Integers> groups = equal_slices(with_axis_moved(x, axis, 0));
  if (call.node.integer("sorted", 1) == 0) std::ranges::sort(groups);
  Integers firsts;
  Integers counts;
  Integers inverse(x.shape()[axis]);
  for (const Integers& group : groups) {
    for (const std::int64_t index : group) inverse[index] = std::ssize(firsts);
    firsts.push_back(group.front());
    counts.push_back(std::ssize(group));
  }
  return {taken(x, axis, firsts), vector_of(firsts), vector_of(inverse), vector_of(counts)};
}

Ranks unique_ranks(const Signature& call) {
  return {call.node.attribute("axis") != nullptr ? call.rank(0) : 1, 1};
}

Inference unique_types(const Signature& call) {
  const Type indices{DType::kInt64, Dims{{call.type(0).elements()}}};
  return {{Type{call.type(0).element, Dims(1)}, indices, Type{DType::kInt64, Dims(1)}}};
}

}  // namespace

void add_ranking_operators(Table& table) {
  table.add("ArgMax", &arg_extreme<true>, {kRanking});
  table.add("ArgMin", &arg_extreme<false>, {kRanking});
  table.add("TopK", top_k, {.family = kRanking, .ranks = shared_rank<>});
  table.add("Unique", unique, {.properties = kSizedByValues, .ranks = unique_ranks});
  table.add(kMicrosoft, "Unique", kNoKernel, {.properties = kSizedByValues, .types = unique_types});
}

}  // namespace opfit::ops
