# Sends the links of this directory and those below it through ld.diag, to the linker that they use anyway.
#
#   include(/usr/local/share/ld-diag/LdDiag.cmake OPTIONAL)      # after project(), before the targets
#
# or, without editing the project:
#
#   cmake -DCMAKE_PROJECT_INCLUDE=/usr/local/share/ld-diag/LdDiag.cmake ..
#
# It uses -B, which GCC and clang both take and which changes no compile. -DLD_DIAG=OFF turns it off.
include_guard(GLOBAL)
option(LD_DIAG "Have ld.diag explain the links that fail" ON)

if(LD_DIAG)
  find_program(LD_DIAG_EXPLAINER ld-diag-explainer
    HINTS "${CMAKE_CURRENT_LIST_DIR}/../.."
    PATHS /usr/local /usr
    PATH_SUFFIXES libexec/ld-diag lib/ld-diag
    NO_CMAKE_FIND_ROOT_PATH)
  mark_as_advanced(LD_DIAG_EXPLAINER)
  if(LD_DIAG_EXPLAINER)
    get_filename_component(_ld_diag_dir "${LD_DIAG_EXPLAINER}" DIRECTORY)
    add_link_options("$<$<NOT:$<LINK_LANGUAGE:CUDA>>:-B${_ld_diag_dir}/>")
  else()
    message(STATUS "ld.diag is not installed, so failed links will not be explained")
  endif()
endif()
