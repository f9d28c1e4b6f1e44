# Writes onnx_operators.inc to `folder`: a line OPFIT_OPERATOR(Conv, 11) for each version of each
# operator of the default domain that onnx declares.
function(opfit_list_onnx_operators folder)
  set(header ${OPFIT_ONNX_SOURCES}/onnx/defs/operator_sets.h)
  file(READ ${header} text)
  set(declaration "class ONNX_OPERATOR_SET_SCHEMA_CLASS_NAME\\(Onnx, ([0-9]+), ([A-Za-z0-9]+)\\)")
  string(REGEX MATCHALL "${declaration}" rows "${text}")
  if(NOT rows)
    message(FATAL_ERROR "${header} declares its operators in a way that opfit does not know")
  endif()
  list(TRANSFORM rows REPLACE "${declaration}" "OPFIT_OPERATOR(\\2, \\1)\n")
  list(JOIN rows "" rows)
  file(CONFIGURE OUTPUT ${folder}/onnx_operators.inc CONTENT "${rows}")
endfunction()
