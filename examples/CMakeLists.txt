# cmake -S examples -B example-build -DCMAKE_PREFIX_PATH=/where/opfit/is/installed
cmake_minimum_required(VERSION 3.16)
project(opfit_examples LANGUAGES CXX)

if(NOT TARGET opfit::opfit)
  find_package(opfit CONFIG REQUIRED)
endif()

add_executable(run_plan run_plan.cpp)
target_link_libraries(run_plan PRIVATE opfit::opfit)
