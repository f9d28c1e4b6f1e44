# cmake -S examples -B example-build -DCMAKE_PREFIX_PATH=/where/opfit/is/installed
cmake_minimum_required(VERSION 3.16)
project(opfit_examples LANGUAGES CXX)

if(NOT TARGET opfit::opfit)
  find_package(opfit CONFIG REQUIRED)
endif()

foreach(example fix_and_check run_plan)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE opfit::opfit)
endforeach()
