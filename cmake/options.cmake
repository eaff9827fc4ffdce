# Compiler options for Takt's own targets, and those that takt::core passes on to its users.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Takt needs GCC 12 or Clang 14, or later; found ${CMAKE_CXX_COMPILER_ID}")
endif()

# A fused multiply-add rounds once where the source rounds twice. GCC's vectoriser fuses some
# patterns even with contraction off, so on x86 the instructions themselves are taken away.
set(takt_determinism_options "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND takt_determinism_options
       "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mno-fma$<SEMICOLON>-mno-fma4$<SEMICOLON>-mno-avx512f>")
endif()

# A Lua script can recurse as deeply here as on a thread of Linux.
if(EMSCRIPTEN)
  add_compile_options(-fwasm-exceptions -msimd128 -fnew-alignment=16 -Wno-unused-command-line-argument)
  # Above -O1, the linker runs wasm-opt with options that conda-forge's lacks.
  add_link_options(-O1 -Wno-version-check -sMALLOC=none -fwasm-exceptions -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB)
elseif(WIN32)
  add_link_options(LINKER:--stack,8388608)
endif()

if(TAKT_SANITIZE)
  add_compile_options(-fsanitize=${TAKT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TAKT_SANITIZE})
endif()

# Compiles a dozen files as one unit, which parses their headers once.
function(takt_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
  endif()
endfunction()

# A program in C99 on the shared library, which Windows looks for beside it.
function(takt_own_c target)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  if(WIN32)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    $<$<BOOL:${TAKT_WARNINGS_AS_ERRORS}>:-Werror>)
  target_link_libraries(${target} PRIVATE takt::c $<$<BOOL:${WIN32}>:ws2_32>)
endfunction()

function(takt_own_code target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  if(EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
    # Without this, position-independent code may not inline its own functions.
    -fno-semantic-interposition
    # GCC 12 sees an overlapping copy in "text" + std::string (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${TAKT_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
