/* Objects that hold a compiler's intermediate code. Their symbols are read without any plugin. */
#ifndef OBJECT_LTO_H
#define OBJECT_LTO_H

#include "object/symbols.h"

/* Adds the symbols that only the intermediate code has. */
void lto_add_symbols(struct file *file, struct symbols *symbols);

/* Whether it is GCC's intermediate code with no machine code beside it. */
bool lto_is_gcc_only(struct file *file);

/* Of LLVM bitcode: the target triple, and the release of LLVM that wrote it. NULL if unknown. */
const char *lto_bitcode_triple(struct file *file);
const char *lto_bitcode_producer(struct file *file);

#endif
