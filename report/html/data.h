// What the HTML report's script reads. report/page/src/report.ts has the same shapes as types. They
// are no interface: the data and the script always travel in one file.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>

#include "advice/assessment.h"
#include "core/base/embedded_file.h"
#include "partition/json.h"
#include "report/view/view.h"

namespace opfit {

// A number to sort or draw by, and its text.
inline Json amount_data(Json value, const std::string& text) {
  return Json::array({std::move(value), text});
}

inline Json layer_data(LayerId id) { return id == kAbsent ? Json() : Json(id); }

// All that is the same on every target.
Json model_data(const std::string& name, const Layers& layers);

// `model` is the index of its model's data.
Json result_data(const Assessment& assessment, std::size_t model);

// Its sections.
Json view_data(const View& view);

// page/, bundled, with a mark where the report goes.
std::span<const EmbeddedFile> html_template();

}  // namespace opfit
