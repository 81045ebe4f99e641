# find_package(pyacl-sim) gives the target pyacl-sim::ascendcl, which has the runtime and all operators.
get_filename_component(PYACL_SIM_ROOT "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(PYACL_SIM_TOOLKIT_VERSION @TOOLKIT_VERSION@)

if(NOT TARGET pyacl-sim::ascendcl)
    add_library(pyacl-sim::ascendcl SHARED IMPORTED)
    set_target_properties(pyacl-sim::ascendcl PROPERTIES
        IMPORTED_LOCATION "${PYACL_SIM_ROOT}/lib64/libascendcl.so"
        INTERFACE_INCLUDE_DIRECTORIES
            "${PYACL_SIM_ROOT}/include;${PYACL_SIM_ROOT}/include/aclnn;${PYACL_SIM_ROOT}/include/aclnnop")
endif()
