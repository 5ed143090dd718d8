# cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(hip-samples-example C)

find_package(PkgConfig REQUIRED)

# The host library needs only the C compiler. Ask for hip-samples-static to get the archive.
pkg_check_modules(HOST REQUIRED IMPORTED_TARGET hip-samples)
add_executable(transpose transpose.c)
target_link_libraries(transpose PRIVATE PkgConfig::HOST)

# The device archive needs the compiler that built it, both to compile kernels and to link.
pkg_check_modules(DEVICE REQUIRED hip-samples-device)
pkg_get_variable(hipcc hip-samples-device hipcc)
pkg_get_variable(built_targets hip-samples-device offload_arch)
set(OFFLOAD_ARCH "${built_targets}" CACHE STRING "GPU targets, separated by semicolons")
list(TRANSFORM OFFLOAD_ARCH PREPEND --offload-arch= OUTPUT_VARIABLE target_flags)

add_custom_command(
  OUTPUT kernel.o
  COMMAND ${hipcc} ${target_flags} ${DEVICE_CFLAGS}
          -c ${CMAKE_CURRENT_SOURCE_DIR}/kernel.hip -o kernel.o
  DEPENDS kernel.hip kernel.h
  VERBATIM)

string(JOIN " " CMAKE_HIPCC_LINK_EXECUTABLE ${hipcc} ${target_flags}
       "<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")

add_executable(lookup lookup.c ${CMAKE_CURRENT_BINARY_DIR}/kernel.o)
set_target_properties(lookup PROPERTIES LINKER_LANGUAGE HIPCC)
# The archive's compiler flags are for hipcc alone, so lookup.c gets the host library's.
target_compile_options(lookup PRIVATE ${HOST_CFLAGS})
target_link_options(lookup PRIVATE ${DEVICE_LDFLAGS_OTHER})
target_link_libraries(lookup PRIVATE ${DEVICE_LINK_LIBRARIES})
