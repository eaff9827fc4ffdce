find_path(TAKT_ENET_INCLUDE_DIR enet/enet.h REQUIRED)
find_library(TAKT_ENET_LIBRARY enet REQUIRED)

takt_frontend(link)
target_include_directories(takt_link SYSTEM PRIVATE ${TAKT_ENET_INCLUDE_DIR})
takt_link_by_name(takt_link ${TAKT_ENET_LIBRARY})
