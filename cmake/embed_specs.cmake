# Writes the files in SPECS to OUTPUT, as the table behind builtin_specs().
set(rows "")
foreach(spec IN LISTS SPECS)
  cmake_path(GET spec STEM LAST_ONLY name)
  file(READ ${spec} text)
  string(APPEND rows "    {\"${name}\", R\"opfit_spec(${text})opfit_spec\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"targets/builtin_specs.h\"

std::span<const opfit::BuiltinSpec> opfit::builtin_specs() {
  static constexpr BuiltinSpec kSpecs[] = {
${rows}  };
  return kSpecs;
}
")
