// Each format's share of load.h, edit.h and write.h.
#pragma once

#include <cstddef>
#include <filesystem>
#include <ostream>
#include <span>

#include "core/model/edit.h"
#include "core/model/shared_bytes.h"
#include "core/model/write.h"

namespace opfit {

Graph read_onnx(const std::filesystem::path& path, const SharedBytes& file);
Graph edited_onnx(const Graph& graph, const Edit& edit);
void write_onnx(std::ostream& out, const Graph& graph, const Excerpt& excerpt, DataFile* data);
void write_onnx(std::ostream& out, const Graph& graph, DataFile* data);
std::size_t onnx_file_bytes(const Graph& graph);
// Of a tensor that has a `proto`, as they are packed.
void copy_onnx_elements(const StoredTensor& tensor, std::span<std::byte> out);

namespace tflite {

Graph read(const SharedBytes& file);
Graph edited(const Graph& graph, const Edit& edit);
Graph excerpted(const Graph& graph, const Excerpt& excerpt);
// More weights than `most_inside` follow the FlatBuffer, which can hold only 2 GB.
void write(std::ostream& out, const Graph& graph, std::size_t most_inside = kMostBytesInOneFile);

}  // namespace tflite
}  // namespace opfit
