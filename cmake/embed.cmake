# Writes NAME.cpp, which defines the function opfit::NAME() that HEADER declares, to give FILES.
set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file STEM LAST_ONLY stem)
  file(READ ${file} text)
  string(APPEND rows "    {\"${stem}\", R\"opfit_file(${text})opfit_file\"sv},\n")
endforeach()
file(WRITE ${NAME}.cpp "#include \"${HEADER}\"

using namespace std::string_view_literals;  // which spare the compiler a count of the bytes

std::span<const opfit::EmbeddedFile> opfit::${NAME}() {
  static constexpr EmbeddedFile kFiles[] = {
${rows}  };
  return kFiles;
}
")
