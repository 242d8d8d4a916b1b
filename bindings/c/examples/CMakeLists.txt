cmake_minimum_required(VERSION 3.20)
project(MusterExamples LANGUAGES C CXX)
find_package(Muster 0.1 REQUIRED)

add_executable(market market.c)
target_link_libraries(market PRIVATE Muster::static)

add_executable(legion legion.cpp)
target_compile_features(legion PRIVATE cxx_std_20)
target_link_libraries(legion PRIVATE Muster::shared)
