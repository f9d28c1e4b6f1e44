#include "core/analysis/components.h"

#include <boost/pending/disjoint_sets.hpp>

namespace opfit {

std::vector<std::vector<LayerId>> connected_layers(
    const Layers& layers, const std::function<bool(LayerId)>& includes,
    const std::function<bool(LayerId, LayerId)>& joins) {
  boost::disjoint_sets_with_storage<> sets(layers.size());
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!includes(id)) continue;
    for (const ValueId read : layers[id].reads) {
      const LayerId producer = layers.producer(read);
      if (producer != kAbsent && includes(producer) && joins(producer, id))
        sets.union_set(producer, id);
    }
  }
  std::vector<std::vector<LayerId>> groups;
  std::vector<std::size_t> group_of(layers.size(), kAbsent);
  for (LayerId id = 0; id < layers.size(); ++id) {
    if (!includes(id)) continue;
    std::size_t& group = group_of[sets.find_set(id)];
    if (group == kAbsent) {
      group = groups.size();
      groups.emplace_back();
    }
    groups[group].push_back(id);
  }
  return groups;
}

}  // namespace opfit
