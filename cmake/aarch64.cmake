# The toolchain of Debian's cross compiler. Its default, plain Armv8.0, runs on every 64-bit board.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
# No notes on calling conventions that changed in GCC 10.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
# A static program runs on any distribution, however old its C library.
set(OPFIT_PROGRAM_LINK_OPTIONS -static)

# Runs the generators during the build, and the tests.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
