# The layout that programs expect of the vendor's toolkit.
install(DIRECTORY include/ ${GENERATED}/include/ DESTINATION ${TOOLKIT_DIR}/include)
install(FILES docs/rules.md DESTINATION ${TOOLKIT_DIR}/share/doc) # `pyacl-sim explain` reads it.
install(TARGETS ascendcl LIBRARY DESTINATION ${TOOLKIT_DIR}/lib64)

# A wheel cannot hold symbolic links, and a copy would have a state of its own. So the other names are ELF filters:
# the linker finds every symbol in them, and the loader takes each from libascendcl.so.
add_library(filter_symbols OBJECT ${GENERATED_API}/filter_symbols.c)
add_dependencies(filter_symbols generated_api)
set_target_properties(filter_symbols PROPERTIES C_VISIBILITY_PRESET default)
target_compile_options(filter_symbols PRIVATE -O0 -fno-asynchronous-unwind-tables)

foreach(name acl_op_compiler acl_rt nnopbase opapi opapi_math opapi_nn runtime)
    add_library(${name} SHARED $<TARGET_OBJECTS:filter_symbols>)
    target_link_options(${name} PRIVATE LINKER:--filter=libascendcl.so)
    search_beside(${name} $ORIGIN)
    install(TARGETS ${name} LIBRARY DESTINATION ${TOOLKIT_DIR}/lib64)
endforeach()
