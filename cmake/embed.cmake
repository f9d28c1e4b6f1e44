# Writes NAME.cpp, which defines the function opfit::NAME() that HEADER declares, to give FILES.
set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file STEM LAST_ONLY stem)
  file(READ ${file} text)
  string(APPEND rows "    {\"${stem}\", R\"opfit_file(${text})opfit_file\"},\n")
endforeach()
file(WRITE ${NAME}.cpp "#include \"${HEADER}\"

std::span<const opfit::EmbeddedFile> opfit::${NAME}() {
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
