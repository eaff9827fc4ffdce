# Writes OUTPUT, a C++ file that defines a string for each SYMBOL=FILE of FILES.
set(code "namespace takt::frontend {\n")
foreach(pair IN LISTS FILES)
  string(REGEX MATCH "^([^=]+)=(.*)$" whole ${pair})
  file(READ ${CMAKE_MATCH_2} text)
  string(APPEND code "extern const char* const ${CMAKE_MATCH_1};\n"
                     "const char* const ${CMAKE_MATCH_1} = R\"page(${text})page\";\n")
endforeach()
file(WRITE ${OUTPUT} "${code}}\n")
