# The extensions keep to the stable ABI, so that one wheel serves every Python from 3.10.
function(add_extension name source)
    add_library(${name} MODULE ${source})
    set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .abi3.so)
    target_compile_definitions(${name} PRIVATE Py_LIMITED_API=0x030A0000)
    target_include_directories(${name} PRIVATE include ${GENERATED}/include)
    target_link_libraries(${name} PRIVATE Python::Module ascendcl)
    search_beside(${name} $ORIGIN/toolkit/lib64)
    install(TARGETS ${name} LIBRARY DESTINATION ${PACKAGE_DIR})
endfunction()

foreach(name runtime_ffi operators_ffi)
    set(stem ${GENERATED_API}/${name})
    add_custom_command(
        OUTPUT ${stem}.c
        COMMAND ${RUN_TOOL} tools.codegen.ffi pyacl_sim._built.${name} ${stem}.cdef ${stem}.h ${stem}.c
        DEPENDS ${stem}.cdef ${stem}.h
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMENT "Running cffi for ${name}"
        VERBATIM)
    add_extension(${name} ${stem}.c)
    # These only call into Python and the library: optimising them triples the build time for nothing.
    target_compile_options(${name} PRIVATE -O0)
endforeach()

add_extension(bridge pyacl_sim/_bridge/bridge.c)
target_compile_options(bridge PRIVATE -Wall -Wextra -Wno-unused-parameter)

install(DIRECTORY ${GENERATED_API}/python/ DESTINATION ${PACKAGE_DIR})
install(FILES ${GENERATED}/operators.json DESTINATION ${PACKAGE_DIR} OPTIONAL)
install(FILES pyacl_sim/_bridge/bridge.pyi DESTINATION ${PACKAGE_DIR})
