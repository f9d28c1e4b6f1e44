// Facts about what a layer does to its axes, the same at every opset.
#pragma once

#include "core/query/datum.h"
#include "core/query/scope.h"

namespace opfit::query {

// For convolutions, pools and reductions these have one entry for each spatial axis. For Pad, the
// pads have one for each axis.
Datum kernel_of(const Scope& scope, LayerId id);
Datum stride_of(const Scope& scope, LayerId id);
Datum dilation_of(const Scope& scope, LayerId id);
Datum pads_begin_of(const Scope& scope, LayerId id);
Datum pads_end_of(const Scope& scope, LayerId id);

// Axes are counted from the front.
Datum axis_of(const Scope& scope, LayerId id);
Datum axes_of(const Scope& scope, LayerId id);
Datum channel_axis_of(const Scope& scope, LayerId id);
Datum spatial_axes_of(const Scope& scope, LayerId id);
Datum perm_of(const Scope& scope, LayerId id);

// One entry for each axis.
Datum steps_of(const Scope& scope, LayerId id);
Datum scales_of(const Scope& scope, LayerId id);

}  // namespace opfit::query
