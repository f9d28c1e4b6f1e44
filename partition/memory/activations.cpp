#include "partition/memory/activations.h"

#include <algorithm>
#include <cmath>

namespace opfit {

ActivationPlanner::ActivationPlanner(const Layers& layers, const query::Fusions& fusions,
                                     const BoardMemory& memory)
    : layers_(layers),
      fusions_(fusions),
      memory_(memory),
      step_of_(layers.size(), kAbsent),
      last_read_(layers.graph().values().size()),
      is_captured_(last_read_.size()),
      is_kept_(last_read_.size()) {
  for (const Capture& capture : layers.graph().captures()) is_captured_[capture.inner] = true;
}

// A fusion runs where its last member stands.
void ActivationPlanner::number_steps(std::span<const Task> tasks) {
  first_step_ = step_layers_.size();
  for (const Task& task : tasks) {
    const std::span<const LayerId> members = fusions_.members_with(task.layer);
    if (members.back() != task.layer) continue;
    for (const LayerId id : members) {
      step_of_[id] = step_layers_.size();
      for (const ValueId read : layers_[id].reads) last_read_[read] = step_layers_.size();
    }
    const auto weighted =
        std::ranges::find_if(members, [&](LayerId id) { return has_weights(layers_[id]); });
    step_layers_.push_back(weighted != members.end() ? *weighted : members.front());
  }
}

double ActivationPlanner::size_of(ValueId value, const Task& task) {
  const std::optional<double> bytes = activation_bytes(layers_, value, task.widths);
  if (!bytes) unsized_.push_back(task.layer);
  return std::ceil(bytes.value_or(0) / memory_.alignment) * memory_.alignment;
}

void ActivationPlanner::keep(ValueId value, bool to_the_end) {
  schedule_.use(value, to_the_end ? step_layers_.size() - 1 : last_read_[value]);
  if (to_the_end) is_kept_[schedule_.buffer_of(value)->value] = true;
}

void ActivationPlanner::add_given(const Task& task) {
  const ValueId arena = add_scratch(task);
  for (const ValueId read : layers_[task.layer].reads) {
    const BufferSchedule::Buffer* buffer = schedule_.buffer_of(read);
    const bool is_there = buffer != nullptr && buffer->first >= first_step_;
    if (is_there || is_inside(layers_.producer(read)) || is_captured_[read]) continue;
    if (arena == kAbsent) {
      schedule_.add(read, size_of(read, task), first_step_);
    } else {
      schedule_.add_within(arena, read, size_of(read, task), first_step_);
    }
    const bool is_passed_on = layers_.is_graph_output(read) && layers_.producer(read) == kAbsent;
    keep(read, is_passed_on);
  }
}

// A compiled layer brings an arena, which holds its inputs and results too, and is returned. A
// second one of the same size is that arena again, standing in for a cache.
ValueId ActivationPlanner::add_scratch(const Task& task) {
  ValueId arena = kAbsent;
  for (const ValueId input : layers_.node(task.layer).inputs) {
    if (input == kAbsent || layers_.graph().value(input).storage != Storage::kScratch) continue;
    const BufferSchedule::Buffer* buffer = schedule_.buffer_of(input);
    if (buffer == nullptr || buffer->first < first_step_) {
      const double bytes = size_of(input, task);
      if (arena != kAbsent && schedule_.buffer_of(arena)->bytes == bytes) continue;
      schedule_.add(input, bytes, first_step_);
      keep(input, true);
    }
    if (arena == kAbsent) arena = input;
  }
  return arena;
}

// The input whose buffer the layer's first result takes, or kAbsent.
ValueId ActivationPlanner::overwritten_by(const Task& task, double bytes) const {
  const std::span<const LayerId> members = fusions_.members_with(task.layer);
  const auto buffer_like = [&](ValueId value) -> const BufferSchedule::Buffer* {
    const BufferSchedule::Buffer* buffer = schedule_.buffer_of(value);
    return buffer != nullptr && buffer->bytes == bytes ? buffer : nullptr;
  };
  const Layer& first = layers_[members.front()];
  const auto is_view = [&](LayerId id) { return is_a_view(layers_, id, task.widths); };
  if (std::ranges::all_of(members, is_view) && buffer_like(first.inputs[0].value) != nullptr)
    return first.inputs[0].value;
  if (std::ranges::count(memory_.in_place, first.op) == 0) return kAbsent;
  const auto found = std::ranges::find_if(first.reads, [&](ValueId read) {
    const BufferSchedule::Buffer* buffer = buffer_like(read);
    return buffer != nullptr && buffer->last == step_of_[task.layer] && !is_kept_[buffer->value];
  });
  return found != first.reads.end() ? *found : kAbsent;
}

void ActivationPlanner::add_results(const Task& task) {
  const std::size_t step = step_of_[task.layer];
  const ValueId arena = add_scratch(task);
  const auto is_in_the_step = [&](LayerId reader) { return step_of_[reader] == step; };
  for (const Operand& output : layers_[task.layer].outputs) {
    const ValueId value = output.value;
    if (value == kAbsent) continue;
    const std::span<const LayerId> readers = layers_.readers(value);
    const bool leaves = layers_.is_graph_output(value) ||
                        !std::ranges::all_of(readers, [&](LayerId id) { return is_inside(id); });
    if (!leaves && !readers.empty() && std::ranges::all_of(readers, is_in_the_step)) continue;
    const double bytes = size_of(value, task);
    const bool is_main = &output == layers_[task.layer].outputs.data() &&
                         fusions_.members_with(task.layer).back() == task.layer;
    const ValueId host = arena == kAbsent && is_main ? overwritten_by(task, bytes) : arena;
    if (host == kAbsent) {
      schedule_.add(value, bytes, step);
    } else {
      schedule_.add_within(host, value, bytes, step);
    }
    keep(value, leaves);
  }
  if (task.body_bytes > 0) schedule_.add(kAbsent, task.body_bytes, step);
}

void ActivationPlanner::add_run(std::span<const Task> tasks) {
  number_steps(tasks);
  for (const Task& task : tasks) add_given(task);
  std::vector<Task> by_step(tasks.begin(), tasks.end());
  std::ranges::stable_sort(by_step, {}, [&](const Task& task) { return step_of_[task.layer]; });
  for (const Task& task : by_step) add_results(task);
}

}  // namespace opfit
