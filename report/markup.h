// Users' text, made safe for each format. Control characters and invalid UTF-8 are spelt out.
#pragma once

#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>

namespace opfit {

// Printable, and cut short where it would be longer than `most_bytes`.
std::string clipped(std::string_view text, std::size_t most_bytes);

// For a table's cell, or a line after its first character. It starts no markup, link or mention.
std::string markdown_text(std::string_view text);
void write_markdown_row(std::ostream& out, std::initializer_list<std::string_view> cells);

// For an element or a quoted attribute.
std::string xml_text(std::string_view text);

// For a quoted Graphviz label.
std::string dot_text(std::string_view text);

}  // namespace opfit
