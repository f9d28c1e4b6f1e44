// How a TFLite operator enters the table: with one rule and one kernel.
//
// The rule checks a Call, and gives the Shape of its result, Shapes, or a form with a `shape`. It
// runs before the kernel, which may take what it gave. It also serves as the operator's `types`,
// on tensors that have no elements, so it reads none but through `setting`.
#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include "core/ops/table.h"

namespace opfit::ops::lite {

// Empty if only the kernel can tell.
using Shapes = std::vector<Shape>;

// An input whose role is kSetting. If it comes at run time, the rule ends here and leaves its
// shapes open.
const Tensor& setting(const Call& call, std::size_t index);

inline Shape same_shape(const Call& call) { return call.input(0).shape(); }

class Entries {
 public:
  explicit Entries(Table& table) : table_(table) {}

  // `kind` is its own Traits, or the name of the ONNX operator that it stands in for. Roles are in
  // the file's order. The result may be changed until the next call.
  template <auto kRule, auto kKernel, class Kind = Traits>
  Traits& add(std::string_view name, const Kind& kind = {}) {
    Traits& traits = add_without_kernel(name, kind);
    traits.types = [](const Signature& call) {
      return inferred(call, [](const Call& hollow) { return shapes_in(kRule(hollow)); });
    };
    traits.kernel = +[](const Call& call) {
      const auto form = kRule(call);
      require_countable(shapes_in(form));
      if constexpr (std::is_invocable_v<decltype(kKernel), const Call&>) {
        return as_stated(call, Outputs{kKernel(call)});
      } else {
        return as_stated(call, Outputs{kKernel(call, form)});
      }
    };
    return traits;
  }

  Traits& add_without_kernel(std::string_view name, std::string_view twin);
  Traits& add_without_kernel(std::string_view name, const Traits& traits = {});

 private:
  template <class Form>
  static Shapes shapes_in(const Form& form) {
    if constexpr (requires { form.shape; }) {
      return {form.shape};
    } else {
      return Shapes{form};
    }
  }
  static Inference inferred(const Signature& call, Shapes (*rule)(const Call&));
  // TFLite counts elements in an int32, so a larger result comes of damage.
  static void require_countable(const Shapes& shapes);
  // Throws unless the results have the element types that the file states.
  static Outputs as_stated(const Call& call, Outputs results);

  Table& table_;
};

void add_arithmetic(Entries& entries);
void add_conversions(Entries& entries);
void add_detection(Entries& entries);
void add_functions(Entries& entries);
void add_generators(Entries& entries);
void add_indexing(Entries& entries);
void add_lstms(Entries& entries);
void add_movement(Entries& entries);
void add_normalizations(Entries& entries);
void add_pools(Entries& entries);
void add_products(Entries& entries);
void add_recurrences(Entries& entries);
void add_reductions(Entries& entries);
void add_resizing(Entries& entries);
void add_signals(Entries& entries);
void add_views(Entries& entries);

}  // namespace opfit::ops::lite
