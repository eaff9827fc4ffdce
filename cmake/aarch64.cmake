# Builds for aarch64 with Debian's cross compiler, and runs programs under qemu-user. TAKT_SYSROOT in
# the environment names a folder with that architecture's oneTBB and zstd unpacked in it.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_PREFIX_PATH $ENV{TAKT_SYSROOT}/usr)
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L /usr/aarch64-linux-gnu)
# Boost is used for its headers alone, so the host's will do.
file(GLOB Boost_DIR /usr/lib/*/cmake/Boost-*)
file(GLOB boost_headers_DIR /usr/lib/*/cmake/boost_headers-*)
