# For a target that has no libraries of its own: builds Lua, zstd and utf8proc from Debian's source
# packages in TAKT_SOURCES, and takes the libraries that can be only headers from this machine.

enable_language(C)

# The rest of /usr/include is for this machine, so only these are put in reach.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(name IN ITEMS boost spdlog fmt CLI Random123 xxhash.h)
  file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
set(TAKT_XXHASH_INCLUDE_DIR ${headers})
set(TAKT_RANDOM123_INCLUDE_DIR ${headers})

foreach(package IN ITEMS boost spdlog zstd cli11)
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake "")
  file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endforeach()
foreach(target IN ITEMS Boost::headers spdlog::spdlog CLI11::CLI11)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_include_directories(${target} INTERFACE ${headers})
endforeach()
target_compile_definitions(spdlog::spdlog INTERFACE SPDLOG_FMT_EXTERNAL FMT_HEADER_ONLY)
target_compile_definitions(Boost::headers INTERFACE BOOST_ALL_NO_LIB)

function(takt_library_from_sources name includes)
  add_library(${name} STATIC ${ARGN})
  target_include_directories(${name} SYSTEM PUBLIC ${includes})
  target_compile_options(${name} PRIVATE -w -ffp-contract=off)
endfunction()

file(CONFIGURE OUTPUT ${headers}/boost_json.cpp CONTENT "#include <boost/json/src.hpp>\n")
takt_library_from_sources(boost_json ${headers} ${headers}/boost_json.cpp)
add_library(Boost::json ALIAS boost_json)

set(zstd ${TAKT_SOURCES}/libzstd/lib)
file(GLOB sources ${zstd}/common/*.c ${zstd}/compress/*.c ${zstd}/decompress/*.c)
takt_library_from_sources(zstd ${zstd} ${sources})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 $<$<BOOL:${EMSCRIPTEN}>:ZSTD_NO_INLINE>)
add_library(zstd::libzstd_shared ALIAS zstd)

set(TAKT_UTF8PROC_INCLUDE_DIR ${TAKT_SOURCES}/utf8proc)
set(TAKT_UTF8PROC_LIBRARY utf8proc)
takt_library_from_sources(utf8proc ${TAKT_UTF8PROC_INCLUDE_DIR} ${TAKT_UTF8PROC_INCLUDE_DIR}/utf8proc.c)
target_compile_definitions(utf8proc PUBLIC UTF8PROC_STATIC)

# Lua is compiled as C++, so that it throws. Debian's patches want a header that its build makes.
set(TAKT_LUA_INCLUDE_DIR ${TAKT_SOURCES}/lua5.4/src)
set(TAKT_LUA_LIBRARY lua)
file(CONFIGURE OUTPUT ${headers}/lua5.4-deb-multiarch.h CONTENT "#define DEB_HOST_MULTIARCH \"\"\n")
file(GLOB sources ${TAKT_LUA_INCLUDE_DIR}/*.c)
list(FILTER sources EXCLUDE REGEX "/(lua|luac|linit|liolib|loslib|loadlib|ldblib|lcorolib)[.]c$")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
takt_library_from_sources(lua "${TAKT_LUA_INCLUDE_DIR};${headers}" ${sources})
target_compile_definitions(lua PUBLIC LUA_COMPAT_5_3)

if(EMSCRIPTEN)
  target_compile_options(zstd PRIVATE -Os)
  target_compile_options(boost_json PRIVATE -Oz)
endif()
